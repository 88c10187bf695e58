// Allocations whose edge cases differ in HIP.
#ifndef HIPIFY_HOST_API_ALLOCATIONS_H
#define HIPIFY_HOST_API_ALLOCATIONS_H

#include "common.h"

static inline hipError_t hipify_allocate_managed(void** start, size_t size,
                                                 unsigned flags HIPIFY_DEFAULT(hipMemAttachGlobal)) {
  if (size || !start) return hipMallocManaged(start, size, flags);
  *start = NULL;
  return hipSuccess;
}

#ifdef __cplusplus
extern "C++" template <class T>
hipError_t hipify_allocate_managed(T** start, size_t size, unsigned flags = hipMemAttachGlobal) {
  return hipify_allocate_managed((void**)start, size, flags);
}
#endif
#define hipMallocManaged hipify_allocate_managed

// All pinned memory is mapped, whether or not that was asked for.
static inline hipError_t hipify_get_host_flags(unsigned* flags, void* pinned) {
  const hipError_t status = hipHostGetFlags(flags, pinned);
  if (status == hipSuccess) *flags |= hipHostMallocMapped;
  return status;
}
#define hipHostGetFlags hipify_get_host_flags

#endif
