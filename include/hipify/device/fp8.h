// Stands for cuda_fp8.h: the OCP 8-bit formats, on every target.
//
// HIP's types of these formats are host-only on gfx942, convert implicitly, and don't saturate infinity.
#ifndef HIPIFY_DEVICE_FP8_H
#define HIPIFY_DEVICE_FP8_H

#include "tiny_floats.h"

#ifdef __cplusplus
using hipify_fp8_storage_t = unsigned char;
using hipify_fp8x2_storage_t = unsigned short;
using hipify_fp8x4_storage_t = unsigned;
enum hipify_saturation_t { HIPIFY_NOSAT, HIPIFY_SATFINITE };
enum hipify_fp8_interpretation_t { HIPIFY_E4M3, HIPIFY_E5M2 };

namespace hipify {
namespace detail {
namespace num {

HIPIFY_PORTABLE unsigned char encode_fp8(float x, hipify_saturation_t saturation,
                                         hipify_fp8_interpretation_t format) {
  const bool e5m2 = format == HIPIFY_E5M2;
  const unsigned dropped = e5m2 ? 21 : 20, bias = e5m2 ? 15 : 7, largest = e5m2 ? 0x7b : 0x7e;
  const unsigned size = bits(x) & 0x7fffffff, smallest_normal = (128 - bias) << 23;
  if (size > 0x7f800000) return 0x7f;
  // Adding a power of two whose last place is the smallest denormal rounds to a count of them.
  const unsigned anchor = smallest_normal + (dropped << 23);
  const unsigned denormal = bits(bit_cast<float>(size) + bit_cast<float>(anchor)) - anchor;
  const unsigned to_nearest_even = (1u << (dropped - 1)) - 1 + (size >> dropped & 1);
  const unsigned normal = (size - ((127 - bias) << 23) + to_nearest_even) >> dropped;
  const unsigned code = size < smallest_normal ? denormal : normal;
  // The code after the largest is infinity in E5M2, and NaN in E4M3.
  const unsigned limit = largest + (saturation == HIPIFY_NOSAT);
  return static_cast<unsigned char>((bits(x) >> 24 & 0x80) | (code < limit ? code : limit));
}

// E5M2 is the top of a half. E4M3 is a half shifted by one bit, and 2^8 times as large.
HIPIFY_PORTABLE float decode_fp8(unsigned char code, hipify_fp8_interpretation_t format) {
  const unsigned sign = (code & 0x80u) << 8, size = code & 0x7fu;
  if (size > (format == HIPIFY_E5M2 ? 0x7cu : 0x7eu)) return bit_cast<float>(0x7fffffff);
  const unsigned short shifted = static_cast<unsigned short>(sign | size << (format == HIPIFY_E5M2 ? 8 : 7));
  return __half2float(bit_cast<__half>(shifted)) * (format == HIPIFY_E5M2 ? 1.0f : 256.0f);
}

template <hipify_fp8_interpretation_t Kind, int FractionBits, unsigned Largest>
struct Fp8 : TinyFormat<8, FractionBits, Largest> {
  static HIPIFY_PORTABLE unsigned char encode(float x) { return encode_fp8(x, HIPIFY_SATFINITE, Kind); }
  static HIPIFY_PORTABLE float decode(unsigned char code) { return decode_fp8(code, Kind); }
};
using E4M3 = Fp8<HIPIFY_E4M3, 3, 0x7e>;
using E5M2 = Fp8<HIPIFY_E5M2, 2, 0x7b>;

template <class T>
HIPIFY_PORTABLE unsigned short encode_fp8x2(T low, T high, hipify_saturation_t saturation,
                                            hipify_fp8_interpretation_t format) {
  return static_cast<unsigned short>(encode_fp8(odd_float(low), saturation, format) |
                                     encode_fp8(odd_float(high), saturation, format) << 8);
}

}  // namespace num
}  // namespace detail
}  // namespace hipify

// Defines the conversions from one value and from a pair. `Lane` and `Lanes` are their arithmetic types.
#define HIPIFY_TO_FP8(name, One, Two, Lane, Lanes) \
  HIPIFY_PORTABLE hipify_fp8_storage_t hipify_cvt_##name##_to_fp8(One x, hipify_saturation_t saturation, \
                                                                  hipify_fp8_interpretation_t format) { \
    using namespace hipify::detail::num; \
    return encode_fp8(odd_float(bit_cast<Lane>(x)), saturation, format); \
  } \
  HIPIFY_PORTABLE hipify_fp8x2_storage_t hipify_cvt_##name##2_to_fp8x2(Two x, hipify_saturation_t saturation, \
                                                                       hipify_fp8_interpretation_t format) { \
    const Lanes pair = hipify::detail::num::bit_cast<Lanes>(x); \
    return hipify::detail::num::encode_fp8x2<Lane>(pair.x, pair.y, saturation, format); \
  }

HIPIFY_TO_FP8(float, float, float2, float, float2)
HIPIFY_TO_FP8(double, double, double2, double, double2)
HIPIFY_TO_FP8(halfraw, hipify_half_raw, hipify_half2_raw, __half, __half2)
HIPIFY_TO_FP8(bfloat16raw, __hip_bfloat16_raw, __hip_bfloat162_raw, __hip_bfloat16, __hip_bfloat162)

#define HIPIFY_FROM_FP8(one_name, two_name, One, Two, narrow) \
  HIPIFY_PORTABLE One hipify_cvt_fp8_to_##one_name(hipify_fp8_storage_t x, hipify_fp8_interpretation_t format) { \
    return hipify::detail::num::bit_cast<One>(narrow(hipify::detail::num::decode_fp8(x, format))); \
  } \
  HIPIFY_PORTABLE Two hipify_cvt_fp8x2_to_##two_name(hipify_fp8x2_storage_t x, \
                                                     hipify_fp8_interpretation_t format) { \
    const One lanes[] = {hipify_cvt_fp8_to_##one_name(hipify_fp8_storage_t(x), format), \
                         hipify_cvt_fp8_to_##one_name(hipify_fp8_storage_t(x >> 8), format)}; \
    return hipify::detail::num::bit_cast<Two>(lanes); \
  }

HIPIFY_FROM_FP8(halfraw, halfraw2, hipify_half_raw, hipify_half2_raw, __float2half)
HIPIFY_FROM_FP8(bf16raw, bf162raw, __hip_bfloat16_raw, __hip_bfloat162_raw, __float2bfloat16)

// E8M0 is a bare exponent.
HIPIFY_PORTABLE __hip_bfloat16_raw hipify_cvt_e8m0_to_bf16raw(hipify_fp8_storage_t x) {
  return {static_cast<unsigned short>(x == 0xff ? 0x7fff : x == 0 ? 0x40 : x << 7)};
}
HIPIFY_PORTABLE __hip_bfloat162_raw hipify_cvt_e8m0x2_to_bf162raw(hipify_fp8x2_storage_t x) {
  return {hipify_cvt_e8m0_to_bf16raw(hipify_fp8_storage_t(x)).x,
          hipify_cvt_e8m0_to_bf16raw(hipify_fp8_storage_t(x >> 8)).x};
}

HIPIFY_TINY_TYPES(hipify_fp8_e4m3, hipify_fp8x2_e4m3, hipify_fp8x4_e4m3, hipify::detail::num::E4M3, unsigned short, unsigned)
HIPIFY_TINY_TYPES(hipify_fp8_e5m2, hipify_fp8x2_e5m2, hipify_fp8x4_e5m2, hipify::detail::num::E5M2, unsigned short, unsigned)
#endif

#endif
