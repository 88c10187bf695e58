// Suggests a size of block. HIP's suggestion can pass the kernel's launch bounds, or the limit that it was given.
#ifndef HIPIFY_HOST_API_OCCUPANCY_H
#define HIPIFY_HOST_API_OCCUPANCY_H

#include "common.h"

#ifdef __cplusplus
extern "C++" {

// Each size is tried, and the one with most resident threads wins. The flags are about NVIDIA's caches.
template <class Kernel, class SharedBytes>
hipError_t hipify_best_block_for(int* grid, int* block, Kernel kernel, SharedBytes shared_bytes, int limit = 0, unsigned = 0) {
  int device = 0, units = 0, lanes = 1, most_threads = 0;
  hipFuncAttributes about;
  hipError_t status = grid && block ? hipFuncGetAttributes(&about, (const void*)kernel) : hipErrorInvalidValue;
  if (status == hipSuccess) status = hipGetDevice(&device);
  if (status == hipSuccess) status = hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, device);
  if (status == hipSuccess) status = hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, device);
  if (status != hipSuccess) return status;
  *grid = *block = 0;
  if (limit <= 0 || limit > about.maxThreadsPerBlock) limit = about.maxThreadsPerBlock;
  for (int size = limit; size > 0 && status == hipSuccess; size = (size - 1) / lanes * lanes) {
    int blocks = 0;
    status = hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, (const void*)kernel, size, shared_bytes(size));
    if (blocks * size > most_threads) most_threads = blocks * size, *grid = blocks * units, *block = size;
  }
  return status;
}

template <class Kernel>
hipError_t hipify_best_block(int* grid, int* block, Kernel kernel, size_t shared_bytes = 0, int limit = 0, unsigned = 0) {
  return hipify_best_block_for(grid, block, kernel, [=](int) { return shared_bytes; }, limit);
}
}

#define hipOccupancyMaxPotentialBlockSize hipify_best_block
#define hipOccupancyMaxPotentialBlockSizeWithFlags hipify_best_block
#define hipOccupancyMaxPotentialBlockSizeVariableSMem hipify_best_block_for
#define hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags hipify_best_block_for
#endif

#endif
