// Calls that take a kernel. CUDA's C++ overloads accept it as it is; HIP's functions want a cast.
#ifndef HIPIFY_HOST_API_KERNELS_H
#define HIPIFY_HOST_API_KERNELS_H

#include "common.h"
#include "grid_limit.h"

#ifdef __cplusplus

template <class Kernel>
hipError_t hipify_FuncSetAttribute(Kernel* kernel, hipFuncAttribute attribute, int value) {
  if (HIPIFY_IS_MISSING(attribute)) return hipErrorNotSupported;
  return hipFuncSetAttribute((const void*)kernel, attribute, value);
}

template <class Kernel>
hipError_t hipify_FuncGetAttributes(hipFuncAttributes* attributes, Kernel* kernel) {
  return hipFuncGetAttributes(attributes, (const void*)kernel);
}

template <class Kernel>
hipError_t hipify_FuncSetCacheConfig(Kernel* kernel, hipFuncCache_t preference) {
  return hipFuncSetCacheConfig((const void*)kernel, preference);
}

template <class Kernel>
hipError_t hipify_FuncSetSharedMemConfig(Kernel* kernel, hipSharedMemConfig banks) {
  return hipFuncSetSharedMemConfig((const void*)kernel, banks);
}

template <class Kernel>
hipError_t hipify_LaunchKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes = 0,
                               hipStream_t stream = 0) {
  grid.x = hipify_blocks_that_fit(grid.x, block.x);
  return hipLaunchKernel((const void*)kernel, grid, block, arguments, shared_bytes, stream);
}

template <class Kernel>
hipError_t hipify_LaunchCooperativeKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments,
                                          size_t shared_bytes = 0, hipStream_t stream = 0) {
  return hipLaunchCooperativeKernel((const void*)kernel, grid, block, arguments, (unsigned)shared_bytes, stream);
}

#else

static inline hipError_t hipify_LaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                             size_t shared_bytes, hipStream_t stream) {
  grid.x = hipify_blocks_that_fit(grid.x, block.x);
  return hipLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

#define hipify_FuncSetAttribute hipFuncSetAttribute
#define hipify_FuncGetAttributes hipFuncGetAttributes
#define hipify_FuncSetCacheConfig hipFuncSetCacheConfig
#define hipify_FuncSetSharedMemConfig hipFuncSetSharedMemConfig
#define hipify_LaunchCooperativeKernel hipLaunchCooperativeKernel

#endif

#endif
