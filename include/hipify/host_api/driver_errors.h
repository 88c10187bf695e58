// The texts of the driver API's errors. HIP's calls fail for a code that only NVIDIA's driver returns.
#ifndef HIPIFY_HOST_API_DRIVER_ERRORS_H
#define HIPIFY_HOST_API_DRIVER_ERRORS_H

#include "common.h"

static inline hipError_t hipify_DrvGetErrorString(hipError_t error, const char** text) {
  if (!text) return hipErrorInvalidValue;
  *text = hipGetErrorString(error);
  return hipSuccess;
}

#endif
