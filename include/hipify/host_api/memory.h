// Memory calls whose CUDA 13 or C++ forms HIP lacks.
#ifndef HIPIFY_HOST_API_MEMORY_H
#define HIPIFY_HOST_API_MEMORY_H

#include "common.h"

static inline int hipify_device_at(hipMemLocation location) {
  return location.type == hipMemLocationTypeDevice ? location.id : hipCpuDeviceId;
}

// From ROCm 10.2, whose HIP is 7.17, hipMemAdvise takes a location unless the build asks for the older form.
static inline hipError_t hipify_advise(const void* start, size_t size, hipMemoryAdvise advice, int device) {
#if HIPIFY_ROCM_AT_LEAST(7, 17)
  const hipMemLocation location = {device == hipCpuDeviceId ? hipMemLocationTypeHost : hipMemLocationTypeDevice, device};
  return hipMemAdvise_v2(start, size, advice, location);
#else
  return hipMemAdvise(start, size, advice, device);
#endif
}

static inline hipError_t hipify_MemAdvise_v2(const void* start, size_t size, hipMemoryAdvise advice,
                                             hipMemLocation location) {
  return hipify_advise(start, size, advice, hipify_device_at(location));
}

// It is only a hint, and HIP can't move every kind of managed memory on every system.
static inline hipError_t hipify_prefetch(const void* start, size_t size, int device, hipStream_t stream) {
  const hipError_t before = hipPeekAtLastError(), status = hipMemPrefetchAsync(start, size, device, stream);
  return status == hipErrorNotSupported ? hipify_forget_failure(before) : status;
}

static inline hipError_t hipify_MemPrefetchAsync_v2(const void* start, size_t size, hipMemLocation location,
                                                    unsigned flags, hipStream_t stream HIPIFY_DEFAULT(0)) {
  return flags ? hipErrorInvalidValue : hipify_prefetch(start, size, hipify_device_at(location), stream);
}

// HIP's own call reads past the end of `values`.
static inline hipError_t hipify_MemRangeGetAttributes(void** values, size_t* value_sizes, hipMemRangeAttribute* attributes,
                                                      size_t count, const void* start, size_t size) {
  hipError_t status = values && value_sizes && attributes && count ? hipSuccess : hipErrorInvalidValue;
  for (size_t i = 0; i < count && status == hipSuccess; ++i) {
    status = hipMemRangeGetAttribute(values[i], value_sizes[i], attributes[i], start, size);
  }
  return status;
}

#if HIPIFY_ROCM_AT_LEAST(7, 1)
// HIP's own call refuses attributes, which CUDA requires. A source that may change after the call is waited for.
static inline hipError_t hipify_MemcpyBatchAsync(void* const* to, const void* const* from, const size_t* sizes,
                                                 size_t count, hipMemcpyAttributes* attributes, size_t* starts,
                                                 size_t attribute_count, hipStream_t stream) {
  (void)starts;
  hipError_t status = to && from && sizes && attributes ? hipSuccess : hipErrorInvalidValue;
  for (size_t i = 0; i < count && status == hipSuccess; ++i) {
    status = hipMemcpyAsync(to[i], from[i], sizes[i], hipMemcpyDefault, stream);
  }
  for (size_t i = 0; i < attribute_count && status == hipSuccess; ++i) {
    if (attributes[i].srcAccessOrder == hipMemcpySrcAccessOrderDuringApiCall) return hipStreamSynchronize(stream);
  }
  return status;
}

static inline hipError_t hipify_Memcpy3DPeer(const hipMemcpy3DPeerParms* copy) {
  return hipMemcpy3DPeer((hipMemcpy3DPeerParms*)copy);
}

static inline hipError_t hipify_Memcpy3DPeerAsync(const hipMemcpy3DPeerParms* copy,
                                                  hipStream_t stream HIPIFY_DEFAULT(0)) {
  return hipMemcpy3DPeerAsync((hipMemcpy3DPeerParms*)copy, stream);
}
#endif

// CUDA 12 names a device by its number, CUDA 13 by a location.
#ifdef __cplusplus

inline hipError_t hipify_MemAdvise(const void* start, size_t size, hipMemoryAdvise advice, int device) {
  return hipify_advise(start, size, advice, device);
}

inline hipError_t hipify_MemAdvise(const void* start, size_t size, hipMemoryAdvise advice, hipMemLocation location) {
  return hipify_MemAdvise_v2(start, size, advice, location);
}

inline hipError_t hipify_MemPrefetchAsync(const void* start, size_t size, int device, hipStream_t stream = 0) {
  return hipify_prefetch(start, size, device, stream);
}

inline hipError_t hipify_MemPrefetchAsync(const void* start, size_t size, hipMemLocation location, unsigned flags,
                                          hipStream_t stream = 0) {
  return hipify_MemPrefetchAsync_v2(start, size, location, flags, stream);
}

template <class T>
hipError_t hipify_HostGetDevicePointer(T** device, void* host, unsigned flags) {
  return hipHostGetDevicePointer((void**)device, host, flags);
}

#else

#define hipify_MemAdvise(start, size, advice, where) \
  _Generic((where), hipMemLocation: hipify_MemAdvise_v2, default: hipify_advise)(start, size, advice, where)
#define hipify_MemPrefetchAsync(start, size, where, ...)                                     \
  _Generic((where), hipMemLocation: hipify_MemPrefetchAsync_v2, default: hipify_prefetch)(     \
      start, size, where, __VA_ARGS__)
#define hipify_HostGetDevicePointer hipHostGetDevicePointer

#endif

#endif
