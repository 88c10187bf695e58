// A device's properties and flags, where HIP's disagree with its own attributes or with what it does.
#ifndef HIPIFY_HOST_API_PROPERTIES_H
#define HIPIFY_HOST_API_PROPERTIES_H

#include "common.h"

static inline hipError_t hipify_get_properties(hipDeviceProp_t* properties, int device) {
  const hipError_t status = hipGetDeviceProperties(properties, device);
  if (status != hipSuccess) return status;
  properties->unifiedAddressing = 1;
#if !HIPIFY_ROCM_AT_LEAST(7, 0)
  // These releases give the sum over all compute units.
  properties->sharedMemPerMultiprocessor = properties->sharedMemPerBlock;
#endif
  return hipSuccess;
}
#undef hipGetDeviceProperties
#define hipGetDeviceProperties hipify_get_properties

static inline hipError_t hipify_device_flags(unsigned* flags) {
  const hipError_t status = hipGetDeviceFlags(flags);
  if (status == hipSuccess) *flags |= hipDeviceMapHost;
  return status;
}
#define hipGetDeviceFlags hipify_device_flags

#endif
