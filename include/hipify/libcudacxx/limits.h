// <cuda/std/limits>. The host library knows no 16-bit floats, and would give zero for each of their limits.
#ifndef HIPIFY_LIBCUDACXX_LIMITS_H
#define HIPIFY_LIBCUDACXX_LIMITS_H

#if defined(__cplusplus)
#include <limits>

#include "type_traits.h"

struct __half;
struct __hip_bfloat16;

namespace hipify::detail {

template <class T, int FractionBits> class short_float_limits : public std::numeric_limits<float> {
  static constexpr int one = 1 << FractionBits, bias = (1 << (14 - FractionBits)) - 1, top = (2 * bias + 1) * one;
  static constexpr T from_bits(int bits) { return __builtin_bit_cast(T, static_cast<unsigned short>(bits)); }

 public:
  static constexpr int digits = FractionBits + 1, digits10 = FractionBits * 301 / 1000;
  static constexpr int max_digits10 = 2 + digits * 301 / 1000;
  static constexpr int min_exponent = 2 - bias, min_exponent10 = (1 - bias) * 301 / 1000;
  static constexpr int max_exponent = bias + 1, max_exponent10 = max_exponent * 301 / 1000;

  static constexpr T min() noexcept { return from_bits(one); }
  static constexpr T max() noexcept { return from_bits(top - 1); }
  static constexpr T lowest() noexcept { return from_bits(0x8000 | (top - 1)); }
  static constexpr T epsilon() noexcept { return from_bits((bias - FractionBits) * one); }
  static constexpr T round_error() noexcept { return from_bits((bias - 1) * one); }
  static constexpr T infinity() noexcept { return from_bits(top); }
  static constexpr T quiet_NaN() noexcept { return from_bits(top | one / 2); }
  static constexpr T signaling_NaN() noexcept { return from_bits(top | one / 4); }
  static constexpr T denorm_min() noexcept { return from_bits(1); }
};

// For the floats of 8 bits and fewer, which say what their codes mean.
template <class T, class Format> class tiny_float_limits : public std::numeric_limits<float> {
  static constexpr int one = 1 << Format::fraction_bits, bias = Format::bias;
  static constexpr T from_bits(unsigned bits) { return __builtin_bit_cast(T, static_cast<unsigned char>(bits)); }

 public:
  static constexpr bool has_quiet_NaN = Format::sign == 0x80, has_infinity = has_quiet_NaN && one == 4;
  static constexpr bool has_signaling_NaN = has_infinity, is_iec559 = false;
  static constexpr int digits = Format::fraction_bits + 1, digits10 = 0, max_digits10 = 2 + digits * 301 / 1000;
  // libcu++ counts these from the exponent itself, and not from one above it as C does.
  static constexpr int min_exponent = 1 - bias - has_infinity, min_exponent10 = min_exponent * 301 / 1000;
  static constexpr int max_exponent = Format::largest / one - bias, max_exponent10 = max_exponent * 301 / 1000;

  static constexpr T min() noexcept { return from_bits(one); }
  static constexpr T max() noexcept { return from_bits(Format::largest); }
  static constexpr T lowest() noexcept { return from_bits(Format::sign | Format::largest); }
  static constexpr T epsilon() noexcept { return from_bits(bias > 1 ? (bias - Format::fraction_bits) * one : 1); }
  static constexpr T round_error() noexcept { return from_bits(bias > 1 ? (bias - 1) * one : one / 2); }
  static constexpr T infinity() noexcept { return from_bits(has_infinity ? 0x7c : 0); }
  static constexpr T quiet_NaN() noexcept { return from_bits(has_quiet_NaN ? 0x7f : 0); }
  static constexpr T signaling_NaN() noexcept { return from_bits(has_infinity ? 0x7d : 0); }
  static constexpr T denorm_min() noexcept { return from_bits(1); }
};

template <class T, class = void> struct other_limits : std::numeric_limits<T> {};
template <class T>
struct other_limits<T, std::void_t<typename T::hipify_format>> : tiny_float_limits<T, typename T::hipify_format> {};

template <class T>
using limits_of = std::conditional_t<std::is_same_v<T, __half>, short_float_limits<T, 10>,
                                     std::conditional_t<std::is_same_v<T, __hip_bfloat16>, short_float_limits<T, 7>,
                                                        other_limits<T>>>;

}  // namespace hipify::detail

namespace hipify_cuda::std {

using ::std::float_round_style, ::std::round_indeterminate, ::std::round_to_nearest, ::std::round_toward_infinity,
    ::std::round_toward_neg_infinity, ::std::round_toward_zero;

template <class T> class numeric_limits : public ::hipify::detail::limits_of<T> {};
template <class T> class numeric_limits<const T> : public numeric_limits<T> {};
template <class T> class numeric_limits<volatile T> : public numeric_limits<T> {};
template <class T> class numeric_limits<const volatile T> : public numeric_limits<T> {};

}  // namespace hipify_cuda::std

#endif
#endif
