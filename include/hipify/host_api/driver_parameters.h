// The driver's first way to launch: separate calls give a kernel its shape and its arguments, which it keeps.
#ifndef HIPIFY_HOST_API_DRIVER_PARAMETERS_H
#define HIPIFY_HOST_API_DRIVER_PARAMETERS_H

#include "common.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct hipify_KernelSettings {
  struct hipify_KernelSettings* next;
  hipFunction_t kernel;
  unsigned block[3], shared_bytes;
  size_t argument_bytes;
  char arguments[4096] __attribute__((aligned(16)));
} hipify_KernelSettings;

#ifdef __cplusplus
extern "C" {
#endif
HIPIFY_PROCESS_WIDE hipify_KernelSettings* hipify_all_kernel_settings;
HIPIFY_PROCESS_WIDE pthread_mutex_t hipify_kernel_settings_lock = PTHREAD_MUTEX_INITIALIZER;
#ifdef __cplusplus
}
#endif

static inline hipError_t hipify_settings_of(hipFunction_t kernel, hipify_KernelSettings** settings) {
  hipify_KernelSettings* found;
  if (!kernel) return hipErrorInvalidHandle;
  pthread_mutex_lock(&hipify_kernel_settings_lock);
  for (found = hipify_all_kernel_settings; found && found->kernel != kernel;) found = found->next;
  if (!found && (found = (hipify_KernelSettings*)calloc(1, sizeof *found))) {
    found->next = hipify_all_kernel_settings, found->kernel = kernel;
    found->block[0] = found->block[1] = found->block[2] = 1;
    hipify_all_kernel_settings = found;
  }
  pthread_mutex_unlock(&hipify_kernel_settings_lock);
  *settings = found;
  return found ? hipSuccess : hipErrorOutOfMemory;
}

static inline hipError_t hipify_DrvFuncSetBlockShape(hipFunction_t kernel, int x, int y, int z) {
  hipify_KernelSettings* settings;
  const int is_valid = x > 0 && y > 0 && z > 0 && (double)x * y * z <= 1024;
  const hipError_t status = is_valid ? hipify_settings_of(kernel, &settings) : hipErrorInvalidValue;
  if (status == hipSuccess) settings->block[0] = x, settings->block[1] = y, settings->block[2] = z;
  return status;
}

static inline hipError_t hipify_DrvFuncSetSharedSize(hipFunction_t kernel, unsigned bytes) {
  hipify_KernelSettings* settings;
  const hipError_t status = hipify_settings_of(kernel, &settings);
  if (status == hipSuccess) settings->shared_bytes = bytes;
  return status;
}

static inline hipError_t hipify_DrvParamSetSize(hipFunction_t kernel, unsigned bytes) {
  hipify_KernelSettings* settings;
  const hipError_t status = hipify_settings_of(kernel, &settings);
  if (status != hipSuccess) return status;
  if (bytes > sizeof settings->arguments) return hipErrorInvalidValue;
  settings->argument_bytes = bytes;
  return hipSuccess;
}

static inline hipError_t hipify_DrvParamSetv(hipFunction_t kernel, int offset, void* value, unsigned bytes) {
  hipify_KernelSettings* settings;
  const hipError_t status = hipify_settings_of(kernel, &settings);
  if (status != hipSuccess) return status;
  if (!value || offset < 0 || (size_t)offset + bytes > sizeof settings->arguments) return hipErrorInvalidValue;
  memcpy(settings->arguments + offset, value, bytes);
  return hipSuccess;
}

static inline hipError_t hipify_DrvParamSeti(hipFunction_t kernel, int offset, unsigned value) {
  return hipify_DrvParamSetv(kernel, offset, &value, sizeof value);
}

static inline hipError_t hipify_DrvParamSetf(hipFunction_t kernel, int offset, float value) {
  return hipify_DrvParamSetv(kernel, offset, &value, sizeof value);
}

static inline hipError_t hipify_DrvLaunchGridAsync(hipFunction_t kernel, int width, int height, hipStream_t stream) {
  hipify_KernelSettings* settings;
  const hipError_t status = hipify_settings_of(kernel, &settings);
  if (status != hipSuccess) return status;
  // HIP would run only the remainder of more than 2^32 threads.
  if (width < 1 || height < 1 || (uint64_t)width * settings->block[0] > UINT32_MAX) return hipErrorInvalidValue;
  void* packed[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, settings->arguments, HIP_LAUNCH_PARAM_BUFFER_SIZE,
                    &settings->argument_bytes, HIP_LAUNCH_PARAM_END};
  return hipModuleLaunchKernel(kernel, width, height, 1, settings->block[0], settings->block[1], settings->block[2],
                               settings->shared_bytes, stream, NULL, packed);
}

static inline hipError_t hipify_DrvLaunchGrid(hipFunction_t kernel, int width, int height) {
  return hipify_DrvLaunchGridAsync(kernel, width, height, NULL);
}

static inline hipError_t hipify_DrvLaunch(hipFunction_t kernel) { return hipify_DrvLaunchGrid(kernel, 1, 1); }

#endif
