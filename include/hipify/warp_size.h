// The warp size that translated code sees, on the device and from the host's queries. Valid C.
#ifndef HIPIFY_WARP_SIZE_H
#define HIPIFY_WARP_SIZE_H

#include "config.h"
#include "toolkit.h"

#include <hip/hip_runtime_api.h>

// The lanes of a warp, for #if. The host pass serves every target at once, so it takes the widest.
#if HIPIFY_WARP_NATIVE && (!defined(__HIP_DEVICE_COMPILE__) || defined(__GFX8__) || defined(__GFX9__))
#define HIPIFY_WARP_LANES 64
#else
#define HIPIFY_WARP_LANES 32
#endif

// Stands for warpSize. Like it, this is no macro, so a variable or a member may have the same name.
#ifdef __cplusplus
static constexpr int HIPIFY_WARP_SIZE = HIPIFY_WARP_LANES;
#else
enum { HIPIFY_WARP_SIZE = HIPIFY_WARP_LANES };
#endif

// Stands for the warpSize member of a device's properties.
#if HIPIFY_WARP_NATIVE
#define HIPIFY_WARP_SIZE_OF(properties) ((properties).warpSize)
#elif defined(__cplusplus) && __cplusplus >= 201103L && !defined(__HIPCC_RTC__)
// The translator can't always tell the object's type. Another structure's member keeps its value.
extern "C++" {
template <class T> struct hipify_is_properties {
  static constexpr bool value = __is_base_of(hipDeviceProp_t, T);
};
template <class T> struct hipify_is_properties<T&> : hipify_is_properties<T> {};
template <class T> struct hipify_is_properties<T&&> : hipify_is_properties<T> {};
}
#define HIPIFY_WARP_SIZE_OF(object) \
  (hipify_is_properties<decltype((object))>::value ? ((void)(object).warpSize, 32) : (object).warpSize)
#else
#define HIPIFY_WARP_SIZE_OF(properties) ((void)(properties).warpSize, 32)
#endif

#ifndef __HIPCC_RTC__
#include "host_api/attributes.h"

static inline hipError_t hipify_device_get_attribute(int* value, hipDeviceAttribute_t attribute, int device) {
  const hipError_t status = hipDeviceGetAttribute(value, attribute, device);
#if !HIPIFY_WARP_NATIVE
  if (status == hipSuccess && attribute == hipDeviceAttributeWarpSize) *value = 32;
#endif
  return status;
}

static inline hipError_t hipify_driver_device_get_attribute(int* value, hipDeviceAttribute_t attribute,
                                                            hipDevice_t device) {
  return hipify_device_get_attribute(value, attribute, device);
}
#endif

#endif
