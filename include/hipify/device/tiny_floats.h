// The classes of the floats of 8, 6 and 4 bits: one value, two and four, with their conversions.
#ifndef HIPIFY_DEVICE_TINY_FLOATS_H
#define HIPIFY_DEVICE_TINY_FLOATS_H

#include "bf16.h"
#include "convert.h"
#include "half_raw.h"

#ifdef __cplusplus
#include <hip/hip_vector_types.h>

namespace hipify {
namespace detail {
namespace num {

HIPIFY_PORTABLE float odd_float(__half x) { return __half2float(x); }
HIPIFY_PORTABLE float odd_float(__hip_bfloat16 x) { return __bfloat162float(x); }

// What a format's codes mean. A class that derives from this adds encode(float) and decode(code).
template <int Bits, int FractionBits, unsigned Largest> struct TinyFormat {
  static constexpr int fraction_bits = FractionBits, bias = (1 << (Bits - FractionBits - 2)) - 1;
  static constexpr unsigned sign = 1u << (Bits - 1), largest = Largest;
  // The room that a code takes beside others.
  static constexpr int stride = Bits == 4 ? 4 : 8;
};

}  // namespace num
}  // namespace detail
}  // namespace hipify

#define HIPIFY_TINY_FROM(name, T) \
  HIPIFY_PORTABLE explicit name(T x) : __x(hipify_format::encode(hipify::detail::num::odd_float(x))) {}

#define HIPIFY_TINY_INTEGER(name, Int) \
  HIPIFY_TINY_FROM(name, Int) \
  HIPIFY_PORTABLE explicit operator Int() const { \
    return hipify::detail::num::to_integer<Int, hipify::detail::num::Round::zero>(float(*this)); \
  }

#define HIPIFY_TINY_LANES(Format) \
 private: \
  template <class T> static HIPIFY_PORTABLE unsigned encode(T low, T high) { \
    using hipify::detail::num::odd_float; \
    return Format::encode(odd_float(low)) | Format::encode(odd_float(high)) << Format::stride; \
  } \
  template <class T> static HIPIFY_PORTABLE unsigned encode(T a, T b, T c, T d) { \
    return encode(a, b) | encode(c, d) << 2 * Format::stride; \
  } \
  HIPIFY_PORTABLE float lane(int index) const { \
    return Format::decode(static_cast<unsigned char>(__x >> Format::stride * index)); \
  }

// Plain structs rather than a template, because projects declare them ahead.
#define HIPIFY_TINY_TYPES(One, Two, Four, Format, TwoCodes, FourCodes) \
  struct One { \
    using hipify_format = Format; \
    unsigned char __x; \
    One() = default; \
    HIPIFY_TINY_FROM(One, float) \
    HIPIFY_TINY_FROM(One, double) \
    HIPIFY_TINY_FROM(One, __half) \
    HIPIFY_TINY_FROM(One, __hip_bfloat16) \
    HIPIFY_PORTABLE explicit operator float() const { return Format::decode(__x); } \
    HIPIFY_PORTABLE explicit operator double() const { return float(*this); } \
    HIPIFY_PORTABLE explicit operator __half() const { return __float2half(float(*this)); } \
    HIPIFY_PORTABLE explicit operator __hip_bfloat16() const { return __float2bfloat16(float(*this)); } \
    HIPIFY_PORTABLE explicit operator bool() const { return (__x & (Format::sign - 1)) != 0; } \
    HIPIFY_EACH_INTEGER(HIPIFY_TINY_INTEGER, One) \
  }; \
  struct Two { \
    TwoCodes __x; \
    Two() = default; \
    HIPIFY_PORTABLE explicit Two(float2 v) : __x(static_cast<TwoCodes>(encode(v.x, v.y))) {} \
    HIPIFY_PORTABLE explicit Two(double2 v) : __x(static_cast<TwoCodes>(encode(v.x, v.y))) {} \
    HIPIFY_PORTABLE explicit Two(__half2 v) : __x(static_cast<TwoCodes>(encode(v.x, v.y))) {} \
    HIPIFY_PORTABLE explicit Two(__hip_bfloat162 v) : __x(static_cast<TwoCodes>(encode(v.x, v.y))) {} \
    HIPIFY_PORTABLE explicit operator float2() const { return {lane(0), lane(1)}; } \
    HIPIFY_PORTABLE explicit operator __half2() const { return __floats2half2_rn(lane(0), lane(1)); } \
    HIPIFY_PORTABLE explicit operator __hip_bfloat162() const { return {lane(0), lane(1)}; } \
    HIPIFY_TINY_LANES(Format) \
  }; \
  struct Four { \
    FourCodes __x; \
    Four() = default; \
    HIPIFY_PORTABLE explicit Four(float4 v) : __x(static_cast<FourCodes>(encode(v.x, v.y, v.z, v.w))) {} \
    HIPIFY_PORTABLE explicit Four(double4 v) : __x(static_cast<FourCodes>(encode(v.x, v.y, v.z, v.w))) {} \
    HIPIFY_PORTABLE explicit Four(__half2 a, __half2 b) : __x(static_cast<FourCodes>(encode(a.x, a.y, b.x, b.y))) {} \
    HIPIFY_PORTABLE explicit Four(__hip_bfloat162 a, __hip_bfloat162 b) : __x(static_cast<FourCodes>(encode(a.x, a.y, b.x, b.y))) {} \
    HIPIFY_PORTABLE explicit operator float4() const { return {lane(0), lane(1), lane(2), lane(3)}; } \
    HIPIFY_TINY_LANES(Format) \
  };
#endif

#endif
