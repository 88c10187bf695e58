// CUDA takes a copy or a fill of no bytes as done. HIP refuses one while its stream is captured.
#ifndef HIPIFY_HOST_API_EMPTY_WORK_H
#define HIPIFY_HOST_API_EMPTY_WORK_H

#include "common.h"

static inline hipError_t hipify_copy_async(void* to, const void* from, size_t size, hipMemcpyKind kind,
                                           hipStream_t stream HIPIFY_DEFAULT(0)) {
  return size ? hipMemcpyAsync(to, from, size, kind, stream) : hipSuccess;
}
#undef hipMemcpyAsync
#define hipMemcpyAsync hipify_copy_async

static inline hipError_t hipify_fill_async(void* to, int byte, size_t size, hipStream_t stream HIPIFY_DEFAULT(0)) {
  return size ? hipMemsetAsync(to, byte, size, stream) : hipSuccess;
}
#undef hipMemsetAsync
#define hipMemsetAsync hipify_fill_async

#endif
