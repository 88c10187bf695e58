// PTX's floating-point arithmetic, in every format and rounding.
#ifndef HIPIFY_PTX_FLOATING_H
#define HIPIFY_PTX_FLOATING_H

#include "../device/approximate.h"
#include "../device/odd.h"
#include "../device/rounding.h"
#include "formats.h"

#if defined(__HIP__)
namespace hipify_ptx {
namespace detail {

typedef _Float16 half_pair __attribute__((ext_vector_type(2)));

// Applies an operation on numbers to registers. It sees binary16 as such, and bfloat16 as float.
template <class T, flags F, class Operation, class... Bits>
HIPIFY_INTRINSIC storage<T> compute(Operation operation, Bits... operands) {
  using E = element<T>;
  using Real = typename std::conditional<is<E, f16>, _Float16, decltype(value_of<E>(0))>::type;
  if constexpr (is<T, f16x2> && F == 0) return num::bits(operation(num::bit_cast<half_pair>(operands)...));
  else return each<T>([&](auto... x) { return encoded<E, F>(operation(Real(value_of<E, F>(x))...)); }, operands...);
}

// The same for functions that have no binary16 form.
template <class T, flags F, class Operation> HIPIFY_INTRINSIC storage<T> apply(Operation operation, storage<T> a) {
  return each<T>([&](auto x) { return encoded<element<T>, F>(operation(value_of<element<T>, F>(x))); }, a);
}

template <class T> constexpr num::Word<storage<T>> sign_bits = is_pair<T> ? 0x80008000 : 1ull << (width<storage<T>> - 1);

template <class T, flags F> HIPIFY_INTRINSIC auto bits_of(storage<T> a) {
  return num::bits(each<T>([](auto x) { return flushed<element<T>, F>(x); }, a));
}

// NVIDIA flushes a product that is below the least normal number before it is rounded to a subnormal's precision.
// `twice` is the same result doubled, which has all its digits.
template <class Real> HIPIFY_INTRINSIC Real unless_tiny(Real result, Real twice) {
  constexpr float least = is<Real, _Float16> ? 0x1p-14f : __FLT_MIN__;
  return __builtin_elementwise_abs(twice) < Real(2 * least) ? result * 0 : result;
}

// Rounded to odd, so that rounding it again to bfloat16 is as good as rounding once.
HIPIFY_INTRINSIC float odd_fma(float a, float b, float c) {
  const double product = double(a) * b, error = num::sum_error<double>(product, c);
  const double truncated = num::redirect<num::Round::zero>(product + c, error);
  return num::odd_float(as<double>(num::bits(truncated) | (error < 0 || error > 0)));
}

// A NaN loses unless it is to be kept, and -0 is below +0.
template <class T, flags F, flags Wins> HIPIFY_INTRINSIC storage<T> extreme(storage<T> a, storage<T> b) {
  using E = element<T>;
  const auto pick = [](auto first, auto second) {
    auto x = value_of<E, F>(first), y = value_of<E, F>(second);
    const bool differ_in_sign = num::sign_bit(x) != num::sign_bit(y);
    if (F & xorsign) x = num::magnitude(x), y = num::magnitude(y);
    const bool x_wins = x != x   ? bool(F & keep_nan)
                        : y != y ? !(F & keep_nan)
                        : x == y ? num::sign_bit(x) == (Wins == lt)
                                 : holds<Wins>(x, y);
    const auto best = x_wins ? x : y;
    return encoded<E, 0>(F & xorsign && differ_in_sign ? -best : best);
  };
  return each<T>(pick, a, b);
}

}  // namespace detail

// These are never fused: PTX forbids it where a rounding is named, and doesn't promise it elsewhere.
#define HIPIFY_PTX_ARITHMETIC(name, symbol, directed)                                        \
  template <class T, flags F = 0> HIPIFY_INTRINSIC reg<T> name(reg<T> a, reg<T> b) {         \
    const auto operation = [](auto x, auto y) {                                              \
      HIPIFY_AS_WRITTEN                                                                      \
      if constexpr (F & (rz | rm | rp)) return detail::num::directed<detail::direction<F>>(x, y); \
      else return x symbol y;                                                                \
    };                                                                                       \
    return detail::compute<T, F>(operation, a.value, b.value);                               \
  }
HIPIFY_PTX_ARITHMETIC(fadd, +, add)
HIPIFY_PTX_ARITHMETIC(fsub, -, subtract)
HIPIFY_PTX_ARITHMETIC(fdiv, /, divide)
#undef HIPIFY_PTX_ARITHMETIC

template <class T, flags F = 0> HIPIFY_INTRINSIC reg<T> fmul(reg<T> a, reg<T> b) {
  const auto product = [](auto x, auto y) {
    HIPIFY_AS_WRITTEN
    if constexpr (F & (rz | rm | rp)) return detail::num::multiply<detail::direction<F>>(x, y);
    else return x * y;
  };
  const auto operation = [product](auto x, auto y) {
    if constexpr (F & ftz) return detail::unless_tiny(product(x, y), product(x + x, y));
    else return product(x, y);
  };
  return detail::compute<T, F>(operation, a.value, b.value);
}

template <class T, flags F = 0> HIPIFY_INTRINSIC reg<T> fma(reg<T> a, reg<T> b, reg<T> c) {
  const auto fused = [](auto x, auto y, auto z) {
    if constexpr (detail::is<detail::element<T>, bf16>) return detail::odd_fma(x, y, z);
    else if constexpr (F & (rz | rm | rp)) return detail::num::multiply_add<detail::direction<F>>(x, y, z);
    else return __builtin_elementwise_fma(x, y, z);
  };
  const auto operation = [fused](auto x, auto y, auto z) {
    if constexpr (F & ftz) return detail::unless_tiny(fused(x, y, z), fused(x + x, y, z + z));
    else return fused(x, y, z);
  };
  return detail::compute<T, F>(operation, a.value, b.value, c.value);
}

template <class T, flags F = 0> HIPIFY_INTRINSIC reg<T> rcp(reg<T> a) { return fdiv<T, F>(T(1), a); }
template <class T, flags F = 0> HIPIFY_INTRINSIC reg<T> sqrt(reg<T> a) {
  return detail::apply<T, F>([](T x) { return detail::num::square_root<detail::direction<F>>(x); }, a);
}

template <class T, flags F = 0> HIPIFY_INTRINSIC reg<T> fabs(reg<T> a) {
  return detail::bits_of<T, F>(a) & ~detail::sign_bits<T>;
}
template <class T, flags F = 0> HIPIFY_INTRINSIC reg<T> fneg(reg<T> a) {
  return detail::bits_of<T, F>(a) ^ detail::sign_bits<T>;
}
template <class T> HIPIFY_INTRINSIC reg<T> copysign(reg<T> sign, reg<T> magnitude) {
  return __builtin_elementwise_copysign(magnitude.value, sign.value);
}
template <class T, flags F = 0> HIPIFY_INTRINSIC reg<T> fmin(reg<T> a, reg<T> b) { return detail::extreme<T, F, lt>(a, b); }
template <class T, flags F = 0> HIPIFY_INTRINSIC reg<T> fmax(reg<T> a, reg<T> b) { return detail::extreme<T, F, gt>(a, b); }

// The approximate instructions. AMD's own flush subnormal numbers, so they serve the `.ftz` forms.
#define HIPIFY_PTX_APPROXIMATE(name, flushing, general)                                  \
  template <class T, flags F = 0> HIPIFY_INTRINSIC reg<T> name(reg<T> a) {               \
    const auto operation = [](auto x) {                                                  \
      if constexpr (F & ftz && detail::is<decltype(x), float>) return flushing;          \
      else return general;                                                               \
    };                                                                                   \
    return detail::apply<T, F>(operation, a);                                            \
  }
HIPIFY_PTX_APPROXIMATE(ex2_approx, __builtin_amdgcn_exp2f(x), __builtin_exp2f(x))
HIPIFY_PTX_APPROXIMATE(lg2_approx, __builtin_amdgcn_logf(x), __builtin_log2f(x))
HIPIFY_PTX_APPROXIMATE(rcp_approx, __builtin_amdgcn_rcpf(x), 1 / x)
HIPIFY_PTX_APPROXIMATE(sqrt_approx, __builtin_amdgcn_sqrtf(x), detail::num::root(x))
HIPIFY_PTX_APPROXIMATE(rsqrt_approx, __builtin_amdgcn_rsqf(x), 1 / detail::num::root(x))
HIPIFY_PTX_APPROXIMATE(sin_approx, __builtin_sinf(x), __builtin_sinf(x))
HIPIFY_PTX_APPROXIMATE(cos_approx, __builtin_cosf(x), __builtin_cosf(x))
HIPIFY_PTX_APPROXIMATE(tanh_approx, ::tanhf(x), ::tanhf(x))
#undef HIPIFY_PTX_APPROXIMATE

// A divisor above 2^126 has a subnormal reciprocal, which PTX says counts as zero.
template <class T, flags F = 0> HIPIFY_INTRINSIC reg<T> div_approx(reg<T> a, reg<T> b) {
  if constexpr (F & ftz) return fmul<T, F>(a, rcp_approx<T, F>(b));
  else return hipify_fdividef(a, b);
}

}  // namespace hipify_ptx
#endif

#endif
