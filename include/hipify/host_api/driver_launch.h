// The driver API's calls on kernels that differ in HIP.
#ifndef HIPIFY_HOST_API_DRIVER_LAUNCH_H
#define HIPIFY_HOST_API_DRIVER_LAUNCH_H

#include "common.h"
#include "grid_limit.h"

static inline hipError_t hipify_launch_function(hipFunction_t kernel, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                                                unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,
                                                hipStream_t stream, void** arguments, void** extra) {
#ifdef HIP_API_PER_THREAD_DEFAULT_STREAM
  if (!stream) stream = hipStreamPerThread;
#endif
  return hipModuleLaunchKernel(kernel, hipify_blocks_that_fit(blocks_x, threads_x), blocks_y, blocks_z, threads_x, threads_y,
                               threads_z, shared_bytes, stream, arguments, extra);
}
#define hipModuleLaunchKernel hipify_launch_function

#if HIPIFY_ROCM_AT_LEAST(7, 0)
// HIP's own call refuses every attribute but `cooperative`. The others are hints.
static inline hipError_t hipify_DrvLaunchKernelEx(const HIP_LAUNCH_CONFIG* how, hipFunction_t kernel, void** arguments,
                                                  void** extra) {
  if (!how || (how->numAttrs && !how->attrs)) return hipErrorInvalidValue;
  for (unsigned i = 0; i < how->numAttrs; ++i) {
    if (how->attrs[i].id == hipLaunchAttributeCooperative && how->attrs[i].value.cooperative) {
      return hipModuleLaunchCooperativeKernel(kernel, how->gridDimX, how->gridDimY, how->gridDimZ, how->blockDimX, how->blockDimY,
                                              how->blockDimZ, how->sharedMemBytes, how->hStream, arguments);
    }
  }
  return hipify_launch_function(kernel, how->gridDimX, how->gridDimY, how->gridDimZ, how->blockDimX, how->blockDimY,
                                how->blockDimZ, how->sharedMemBytes, how->hStream, arguments, extra);
}
#endif

// HIP's answer for constant memory is -1, since an AMD GPU sets none aside.
static inline hipError_t hipify_DrvFuncGetAttribute(int* value, hipFunction_attribute attribute, hipFunction_t kernel) {
  const hipError_t status = hipFuncGetAttribute(value, attribute, kernel);
  if (status == hipSuccess && attribute == HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES && *value < 0) *value = 0;
  return status;
}

// A kernel may use all of a block's shared memory without asking, so there is only the limit to check.
static inline hipError_t hipify_DrvFuncSetAttribute(hipFunction_t kernel, hipFunction_attribute attribute, int value) {
  int device = 0, fixed = 0, room = 0;
  hipError_t status = hipFuncGetAttribute(&fixed, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, kernel);
  if (status == hipSuccess) status = hipGetDevice(&device);
  if (status == hipSuccess) status = hipDeviceGetAttribute(&room, hipDeviceAttributeMaxSharedMemoryPerBlock, device);
  if (status != hipSuccess) return status;
  const int fits = attribute == HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value >= 0 && value <= room - fixed;
  const int is_share = attribute == HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT && value >= -1 && value <= 100;
  return fits || is_share ? hipSuccess : hipErrorInvalidValue;
}

typedef size_t (*hipify_DrvOccupancyB2DSize)(int block_size);

// Each size is tried, and the one with most resident threads wins. HIP's own call ignores launch bounds.
static inline hipError_t hipify_DrvOccupancyMaxPotentialBlockSize(int* grid, int* block, hipFunction_t kernel,
                                                                  hipify_DrvOccupancyB2DSize shared_bytes_for,
                                                                  size_t shared_bytes, int block_limit) {
  int device = 0, units = 0, lanes = 1, largest = 0, best_threads = 0;
  hipError_t status = hipGetDevice(&device);
  if (status == hipSuccess) status = hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, device);
  if (status == hipSuccess) status = hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, device);
  if (status == hipSuccess) status = hipFuncGetAttribute(&largest, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel);
  if (block_limit > 0 && block_limit < largest) largest = block_limit;
  *grid = *block = 0;
  for (int size = largest; size > 0 && status == hipSuccess; size = (size - 1) / lanes * lanes) {
    int blocks = 0;
    status = hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, size,
                                                                shared_bytes_for ? shared_bytes_for(size) : shared_bytes);
    if (blocks * size > best_threads) best_threads = blocks * size, *grid = blocks * units, *block = size;
  }
  return status;
}

// The one flag is about NVIDIA's caching of global memory.
static inline hipError_t hipify_DrvOccupancyMaxPotentialBlockSizeWithFlags(
    int* grid, int* block, hipFunction_t kernel, hipify_DrvOccupancyB2DSize shared_bytes_for, size_t shared_bytes,
    int block_limit, unsigned flags) {
  (void)flags;
  return hipify_DrvOccupancyMaxPotentialBlockSize(grid, block, kernel, shared_bytes_for, shared_bytes, block_limit);
}

#endif
