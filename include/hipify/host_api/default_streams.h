// Streams and their events. Some of HIP's calls refuse the default streams, or take their handles for pointers and end the program.
#ifndef HIPIFY_HOST_API_DEFAULT_STREAMS_H
#define HIPIFY_HOST_API_DEFAULT_STREAMS_H

#include "common.h"

#define HIPIFY_LEGACY_HANDLE ((hipStream_t)1)

// The null stream is the same one, and all of ROCm's libraries know it.
#ifndef HIP_API_PER_THREAD_DEFAULT_STREAM
#undef hipStreamLegacy
#define hipStreamLegacy ((hipStream_t)0)
#endif

static inline int hipify_is_default_stream(hipStream_t stream) {
  return !stream || stream == HIPIFY_LEGACY_HANDLE || stream == hipStreamPerThread;
}

// A wait for an event that was recorded under the legacy stream's handle ends the program.
#undef hipEventRecord
static inline hipError_t hipify_record_event(hipEvent_t event, hipStream_t stream HIPIFY_DEFAULT(0)) {
#ifdef HIP_API_PER_THREAD_DEFAULT_STREAM
  if (!stream) stream = hipStreamPerThread;
#endif
  return hipEventRecord(event, stream == HIPIFY_LEGACY_HANDLE ? 0 : stream);
}
#define hipEventRecord hipify_record_event

// HIP refuses to wait for another process's event before it has been recorded. There is nothing to wait for.
static inline hipError_t hipify_wait_for_event(hipStream_t stream, hipEvent_t event, unsigned flags HIPIFY_DEFAULT(0)) {
  const hipError_t before = hipPeekAtLastError(), status = hipStreamWaitEvent(stream, event, flags);
  const int is_over = status == hipErrorInvalidValue && event && !flags && hipEventQuery(event) == hipSuccess;
  return is_over ? hipify_forget_failure(before) : status;
}
#undef hipStreamWaitEvent
#define hipStreamWaitEvent hipify_wait_for_event

static inline hipError_t hipify_get_stream_flags(hipStream_t stream, unsigned* flags) {
  if (!hipify_is_default_stream(stream)) return hipStreamGetFlags(stream, flags);
  if (flags) *flags = hipStreamDefault;
  return flags ? hipSuccess : hipErrorInvalidValue;
}
#undef hipStreamGetFlags
#define hipStreamGetFlags hipify_get_stream_flags

static inline hipError_t hipify_get_stream_priority(hipStream_t stream, int* priority) {
  if (!hipify_is_default_stream(stream)) return hipStreamGetPriority(stream, priority);
  if (priority) *priority = 0;
  return priority ? hipSuccess : hipErrorInvalidValue;
}
#undef hipStreamGetPriority
#define hipStreamGetPriority hipify_get_stream_priority

static inline hipError_t hipify_get_stream_device(hipStream_t stream, hipDevice_t* device) {
  return hipify_is_default_stream(stream) ? hipGetDevice(device) : hipStreamGetDevice(stream, device);
}
#define hipStreamGetDevice hipify_get_stream_device

#endif
