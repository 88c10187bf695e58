// The versions of the runtime and the driver, as the CUDA release that the code is translated for.
#ifndef HIPIFY_HOST_API_TOOLKIT_VERSION_H
#define HIPIFY_HOST_API_TOOLKIT_VERSION_H

#include "../config.h"
#include "common.h"

// HIP's own are numbered otherwise, as in 70253211.
static inline hipError_t hipify_RuntimeGetVersion(int* version) {
  if (version) *version = HIPIFY_CUDA_VERSION;
  return version ? hipSuccess : hipErrorInvalidValue;
}

static inline hipError_t hipify_DriverGetVersion(int* version) { return hipify_RuntimeGetVersion(version); }
static inline hipError_t hipify_DrvDriverGetVersion(int* version) { return hipify_RuntimeGetVersion(version); }

#endif
