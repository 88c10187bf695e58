// Calls that leave out arguments for which CUDA has defaults and HIP has none.
#ifndef HIPIFY_HOST_API_DEFAULTS_H
#define HIPIFY_HOST_API_DEFAULTS_H

#include "common.h"

static inline hipError_t hipify_Malloc3DArray(hipArray_t* array, const hipChannelFormatDesc* format,
                                              hipExtent extent) {
  return hipMalloc3DArray(array, format, extent, 0);
}

static inline hipError_t hipify_SignalExternalSemaphoresAsync(const hipExternalSemaphore_t* semaphores,
                                                              const hipExternalSemaphoreSignalParams* parameters,
                                                              unsigned count) {
  return hipSignalExternalSemaphoresAsync(semaphores, parameters, count, 0);
}

static inline hipError_t hipify_WaitExternalSemaphoresAsync(const hipExternalSemaphore_t* semaphores,
                                                            const hipExternalSemaphoreWaitParams* parameters,
                                                            unsigned count) {
  return hipWaitExternalSemaphoresAsync(semaphores, parameters, count, 0);
}

static inline hipError_t hipify_LaunchCooperativeKernelMultiDevice(hipLaunchParams* launches, unsigned count) {
  return hipLaunchCooperativeKernelMultiDevice(launches, (int)count, 0);
}

#if HIPIFY_ROCM_AT_LEAST(6, 2)
static inline hipError_t hipify_Memcpy2DArrayToArray(hipArray_t to, size_t to_x, size_t to_y, hipArray_const_t from,
                                                     size_t from_x, size_t from_y, size_t width, size_t height) {
  return hipMemcpy2DArrayToArray(to, to_x, to_y, from, from_x, from_y, width, height, hipMemcpyDeviceToDevice);
}
#endif

#endif
