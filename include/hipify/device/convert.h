// Floating point to integer, saturating as CUDA does. HIP's are C++ casts, undefined out of range.
#ifndef HIPIFY_DEVICE_CONVERT_H
#define HIPIFY_DEVICE_CONVERT_H

#include "common.h"

#ifdef __cplusplus
// Calls DEFINE(argument, type) for each integer type that a narrow float converts to.
#define HIPIFY_EACH_INTEGER(DEFINE, argument) \
  DEFINE(argument, char) DEFINE(argument, signed char) DEFINE(argument, unsigned char) \
  DEFINE(argument, short) DEFINE(argument, unsigned short) DEFINE(argument, int) DEFINE(argument, unsigned) \
  DEFINE(argument, long) DEFINE(argument, unsigned long) DEFINE(argument, long long) DEFINE(argument, unsigned long long)

namespace hipify {
namespace detail {
namespace num {

template <Round Direction> HIPIFY_PORTABLE float whole(float x) {
  return Direction == Round::nearest ? __builtin_rintf(x)
         : Direction == Round::up    ? __builtin_ceilf(x)
         : Direction == Round::down  ? __builtin_floorf(x)
                                     : x;
}

template <Round Direction> HIPIFY_PORTABLE double whole(double x) {
  return Direction == Round::nearest ? __builtin_rint(x)
         : Direction == Round::up    ? __builtin_ceil(x)
         : Direction == Round::down  ? __builtin_floor(x)
                                     : x;
}

#if defined(__HIP_DEVICE_COMPILE__)
// AMD's conversions to 32 bits saturate, and give 0 for NaN. The empty statement hides the value from the optimiser,
// which would otherwise take one that is out of range to be impossible.
template <class Int, class Real> HIPIFY_PORTABLE Int converted_by_hardware(Real x) {
#if __clang_major__ >= 20
  [[clang::noconvergent]]
#endif
  { asm("" : "+v"(x)); }
  return Int(x);
}
#endif

template <class Int, Round Direction, class Real> HIPIFY_PORTABLE Int to_integer(Real x) {
  constexpr Word<Int> top_bit = Word<Int>(1) << (8 * sizeof(Int) - 1);
  constexpr Int lowest = std::is_signed<Int>::value ? Int(top_bit) : 0, highest = Int(~lowest);
  constexpr Real limit = Real(top_bit) * (std::is_signed<Int>::value ? 1 : 2);
  // NVIDIA's GPUs turn NaN into the top bit where either side has 64 bits.
  constexpr Int for_nan = sizeof(Int) == 8 || sizeof(Real) == 8 ? Int(top_bit) : 0;
  const Real rounded = whole<Direction>(x);
#if defined(__HIP_DEVICE_COMPILE__)
  if (sizeof(Int) <= 4 && !__builtin_constant_p(x)) {
    using Wide = typename std::conditional<std::is_signed<Int>::value, int, unsigned>::type;
    const Wide wide = converted_by_hardware<Wide>(rounded);
    if (for_nan && x != x) return for_nan;
    return wide > Wide(highest) ? highest : wide > Wide(lowest) ? Int(wide) : lowest;
  }
#endif
  if (x != x) return for_nan;
  return rounded >= limit ? highest : Int(rounded > Real(lowest) ? rounded : Real(lowest));
}

}  // namespace num
}  // namespace detail
}  // namespace hipify

#define HIPIFY_TO_INTEGER(suffix, direction, Real, name, Int) \
  HIPIFY_PORTABLE Int hipify_##Real##2##name##_##suffix(Real x) { \
    return hipify::detail::num::to_integer<Int, direction>(x); \
  }
#define HIPIFY_TO_INTEGERS(Real) \
  HIPIFY_EACH_ROUNDING(HIPIFY_TO_INTEGER, Real, int, int) \
  HIPIFY_EACH_ROUNDING(HIPIFY_TO_INTEGER, Real, uint, unsigned) \
  HIPIFY_EACH_ROUNDING(HIPIFY_TO_INTEGER, Real, ll, long long) \
  HIPIFY_EACH_ROUNDING(HIPIFY_TO_INTEGER, Real, ull, unsigned long long)

HIPIFY_TO_INTEGERS(float)
HIPIFY_TO_INTEGERS(double)

// NaN gives 0; HIP's lets it through.
HIPIFY_PORTABLE float hipify_saturatef(float x) {
#if defined(__HIP_DEVICE_COMPILE__)
  return __builtin_fminf(__builtin_fmaxf(x, 0), 1);
#else
  return x > 0 ? __builtin_fminf(x, 1) : 0;
#endif
}
#endif

#endif
