// Limits that HIP refuses to set. They say how much room to keep, so that is no reason to end a program.
#ifndef HIPIFY_HOST_API_LIMITS_H
#define HIPIFY_HOST_API_LIMITS_H

#include "common.h"

// HIP prints through the host as it goes, so there is no buffer to run out of.
HIPIFY_PROCESS_WIDE size_t hipify_printf_room = 1 << 20;

static inline hipError_t hipify_set_limit(enum hipLimit_t limit, size_t bytes) {
  if (HIPIFY_IS_MISSING(limit)) return hipErrorNotSupported;
  if (limit == hipLimitPrintfFifoSize) {
    hipify_printf_room = bytes;
    return hipSuccess;
  }
  const hipError_t before = hipPeekAtLastError();
  const hipError_t status = hipDeviceSetLimit(limit, bytes);
  if (limit != hipLimitStackSize || status != hipErrorInvalidValue || bytes > 512 << 10) return status;
  // The limit becomes the largest that the GPU takes, and reads as that.
  size_t granted = 0;
  for (size_t step = 256 << 10; step >= 16; step /= 2) {
    if (hipDeviceSetLimit(limit, granted + step) == hipSuccess) granted += step;
  }
  return hipify_forget_failure(before);
}
#define hipDeviceSetLimit hipify_set_limit

static inline hipError_t hipify_get_limit(size_t* bytes, enum hipLimit_t limit) {
  if (HIPIFY_IS_MISSING(limit)) return hipErrorNotSupported;
  if (limit != hipLimitPrintfFifoSize || !bytes) return hipDeviceGetLimit(bytes, limit);
  *bytes = hipify_printf_room;
  return hipSuccess;
}
#define hipDeviceGetLimit hipify_get_limit

#endif
