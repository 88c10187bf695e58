// Stands for cuda_fp6.h and cuda_fp4.h. HIP's types ignore the rounding mode, lose -0 and lack most conversions.
#ifndef HIPIFY_DEVICE_FP6_H
#define HIPIFY_DEVICE_FP6_H

#include "fp8.h"

#ifdef __cplusplus
using hipify_fp4_storage_t = unsigned char;
using hipify_fp4x2_storage_t = unsigned char;
using hipify_fp4x4_storage_t = unsigned short;
using hipify_fp6_storage_t = unsigned char;
using hipify_fp6x2_storage_t = unsigned short;
using hipify_fp6x4_storage_t = unsigned;
enum hipify_fp4_interpretation_t { HIPIFY_E2M1 };
enum hipify_fp6_interpretation_t { HIPIFY_E2M3, HIPIFY_E3M2 };

namespace hipify {
namespace detail {
namespace num {

// These formats have no infinity and no NaN. Both become the largest number.
template <int Bits, int FractionBits> struct Finite : TinyFormat<Bits, FractionBits, (1u << (Bits - 1)) - 1> {
  // `direction` is a cudaRoundMode: to nearest, towards zero, up or down.
  static HIPIFY_PORTABLE unsigned char encode(float x, int direction = 0) {
    if (x != x) return Finite::largest;
    const float size = __builtin_fminf(__builtin_fabsf(x), decode(Finite::largest));
    const int exponent = int(bits(size) >> 23) - 127 + Finite::bias, scale = exponent > 1 ? exponent : 1;
    const float units = size * bit_cast<float>((127 + FractionBits + Finite::bias - scale) << 23);
    const bool away = direction == (sign_bit(x) ? 3 : 2);
    const float rounded = !direction ? __builtin_rintf(units) : away ? __builtin_ceilf(units) : units;
    return static_cast<unsigned char>(sign_bit(x) * Finite::sign + ((scale - 1) << FractionBits) + int(rounded));
  }

  static HIPIFY_PORTABLE float decode(unsigned char code) {
    const int size = code & Finite::largest, scale = size >> FractionBits ? size >> FractionBits : 1;
    const float unit = bit_cast<float>((127 + scale - Finite::bias - FractionBits) << 23);
    return float(size - ((scale - 1) << FractionBits)) * (code & Finite::sign ? -unit : unit);
  }
};
using E2M1 = Finite<4, 1>;
using E2M3 = Finite<6, 3>;
using E3M2 = Finite<6, 2>;

HIPIFY_PORTABLE unsigned char encode_finite(float x, hipify_fp4_interpretation_t, int direction) {
  return E2M1::encode(x, direction);
}
HIPIFY_PORTABLE unsigned char encode_finite(float x, hipify_fp6_interpretation_t format, int direction) {
  return format == HIPIFY_E2M3 ? E2M3::encode(x, direction) : E3M2::encode(x, direction);
}
HIPIFY_PORTABLE float decode_finite(unsigned char code, hipify_fp4_interpretation_t) { return E2M1::decode(code); }
HIPIFY_PORTABLE float decode_finite(unsigned char code, hipify_fp6_interpretation_t format) {
  return format == HIPIFY_E2M3 ? E2M3::decode(code) : E3M2::decode(code);
}

}  // namespace num
}  // namespace detail
}  // namespace hipify

// Defines the conversions from one value and from a pair. `Lane` and `Lanes` are their arithmetic types.
#define HIPIFY_TO_FINITE(fp, stride, name, One, Two, Lane, Lanes) \
  HIPIFY_PORTABLE unsigned char hipify_cvt_##name##_to_##fp(One x, hipify_##fp##_interpretation_t format, int rounding) { \
    using namespace hipify::detail::num; \
    return encode_finite(odd_float(bit_cast<Lane>(x)), format, rounding); \
  } \
  HIPIFY_PORTABLE hipify_##fp##x2_storage_t hipify_cvt_##name##2_to_##fp##x2(Two x, hipify_##fp##_interpretation_t format, \
                                                                             int rounding) { \
    using namespace hipify::detail::num; \
    const Lanes pair = bit_cast<Lanes>(x); \
    return hipify_##fp##x2_storage_t(encode_finite(odd_float(pair.x), format, rounding) | \
                                     encode_finite(odd_float(pair.y), format, rounding) << stride); \
  }

#define HIPIFY_FROM_FINITE(fp, stride, one_name, two_name, One, Two, narrow) \
  HIPIFY_PORTABLE One hipify_cvt_##fp##_to_##one_name(unsigned char x, hipify_##fp##_interpretation_t format) { \
    return hipify::detail::num::bit_cast<One>(narrow(hipify::detail::num::decode_finite(x, format))); \
  } \
  HIPIFY_PORTABLE Two hipify_cvt_##fp##x2_to_##two_name(hipify_##fp##x2_storage_t x, hipify_##fp##_interpretation_t format) { \
    const One lanes[] = {hipify_cvt_##fp##_to_##one_name(static_cast<unsigned char>(x), format), \
                         hipify_cvt_##fp##_to_##one_name(static_cast<unsigned char>(x >> stride), format)}; \
    return hipify::detail::num::bit_cast<Two>(lanes); \
  }

#define HIPIFY_FINITE_CONVERSIONS(fp, stride) \
  HIPIFY_TO_FINITE(fp, stride, float, float, float2, float, float2) \
  HIPIFY_TO_FINITE(fp, stride, double, double, double2, double, double2) \
  HIPIFY_TO_FINITE(fp, stride, halfraw, hipify_half_raw, hipify_half2_raw, __half, __half2) \
  HIPIFY_TO_FINITE(fp, stride, bfloat16raw, __hip_bfloat16_raw, __hip_bfloat162_raw, __hip_bfloat16, __hip_bfloat162) \
  HIPIFY_FROM_FINITE(fp, stride, halfraw, halfraw2, hipify_half_raw, hipify_half2_raw, __float2half) \
  HIPIFY_FROM_FINITE(fp, stride, bf16raw, bf162raw, __hip_bfloat16_raw, __hip_bfloat162_raw, __float2bfloat16)

HIPIFY_FINITE_CONVERSIONS(fp4, 4)
HIPIFY_FINITE_CONVERSIONS(fp6, 8)

HIPIFY_TINY_TYPES(hipify_fp4_e2m1, hipify_fp4x2_e2m1, hipify_fp4x4_e2m1, hipify::detail::num::E2M1, unsigned char, unsigned short)
HIPIFY_TINY_TYPES(hipify_fp6_e2m3, hipify_fp6x2_e2m3, hipify_fp6x4_e2m3, hipify::detail::num::E2M3, unsigned short, unsigned)
HIPIFY_TINY_TYPES(hipify_fp6_e3m2, hipify_fp6x2_e3m2, hipify_fp6x4_e3m2, hipify::detail::num::E3M2, unsigned short, unsigned)
#endif

#endif
