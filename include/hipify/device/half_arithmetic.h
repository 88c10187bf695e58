// The arithmetic on half and bfloat16 that HIP lacks, or that treats NaN or rounds in another way.
#ifndef HIPIFY_DEVICE_HALF_ARITHMETIC_H
#define HIPIFY_DEVICE_HALF_ARITHMETIC_H

#include "half_overloads.h"
#include "rounding.h"

#if defined(__HIP__)
namespace hipify {
namespace detail {
namespace num {

using F16x2 = _Float16 __attribute__((ext_vector_type(2)));
using F32x2 = float __attribute__((ext_vector_type(2)));

// A float that brings the functions of T's namespace into a call, even those that are declared later.
template <class T> struct FloatFor {
  float value;
  HIPIFY_PORTABLE operator float() const { return value; }
};

// open() gives the type that the hardware computes in. close() rounds back, and keep() goes back with a
// value that needs no rounding.
HIPIFY_PORTABLE _Float16 open(__half x) { return bit_cast<_Float16>(x); }
HIPIFY_PORTABLE F16x2 open(const __half2& x) { return bit_cast<F16x2>(x); }
template <class T, IfOneOf<T, __hip_bfloat16> = 0> HIPIFY_PORTABLE float open(T x) { return __bfloat162float(x); }
template <class T, IfOneOf<T, __hip_bfloat162> = 0> HIPIFY_PORTABLE F32x2 open(T x) { return F32x2{open(x.x), open(x.y)}; }

template <class T, class V> HIPIFY_PORTABLE T keep(V x) { return bit_cast<T>(x); }
template <class T> HIPIFY_PORTABLE T keep(float x) { return bit_cast<T>((unsigned short)(bits(x) >> 16)); }
template <class T> HIPIFY_PORTABLE T keep(F32x2 x) { return {keep<decltype(T::x)>(x[0]), keep<decltype(T::x)>(x[1])}; }

template <class T, class V> HIPIFY_PORTABLE T close(V x) { return keep<T>(x); }
template <class T> HIPIFY_PORTABLE T close(float x) { return __float2bfloat16(FloatFor<T>{x}); }
template <class T> HIPIFY_PORTABLE T close(F32x2 x) { return {close<decltype(T::x)>(x[0]), close<decltype(T::x)>(x[1])}; }

template <class T> HIPIFY_PORTABLE T saturated(T narrow) {
  const auto x = open(narrow);
  using V = decltype(open(narrow));
  return keep<T>(V(x > V(0) ? __builtin_elementwise_min(x, V(1)) : V(0)));
}
template <class T> HIPIFY_PORTABLE T rectified(T narrow) {
  const auto x = open(narrow);
  using V = decltype(open(narrow));
  return keep<T>(V(x <= V(0) ? V(0) : x));
}
template <class T, class V> HIPIFY_PORTABLE T unless_nan(V a, V b, V result) {
  return keep<T>(V(a != a || b != b ? V(__builtin_nanf("")) : result));
}

template <class T, IfOneOf<T, __half, __half2> = 0> HIPIFY_PORTABLE T narrow_fma(T a, T b, T c) {
  return keep<T>(fused(open(a), open(b), open(c)));
}

// The bits of a * b + c, whose upper half is that rounded once to bfloat16. The operands have so few bits that an
// inexact float lands on a tie only where the addend was lost whole, and then that decides. A NaN from bfloat16 has an
// empty lower half, and so stays one.
template <class Words, class V> HIPIFY_PORTABLE Words rounded_once(V a, V b, V c) {
  HIPIFY_AS_WRITTEN
  const V sum = fused(a, b, c), lost = fused(a, b, -sum) + c, huge = 1.70141183e38f;
  // At a tie this is the least normal float, negative if the upper half is odd. Whatever was lost outweighs it.
  const V evenness = bit_cast<V>((bit_cast<Words>(sum) << 15) - 0x3f800000);
  const Words ties_away = bit_cast<Words>(fused(lost * huge, -sum, evenness)) >> 31;
  return bit_cast<Words>(sum) + 0x7fff + ties_away;
}

template <class T, IfOneOf<T, __hip_bfloat16> = 0> HIPIFY_PORTABLE T narrow_fma(T a, T b, T c) {
  return keep<T>(bit_cast<float>(rounded_once<unsigned>(open(a), open(b), open(c))));
}

template <class T, IfOneOf<T, __hip_bfloat162> = 0> HIPIFY_PORTABLE T narrow_fma(T a, T b, T c) {
  using Words = unsigned __attribute__((ext_vector_type(2)));
  const Words sums = rounded_once<Words>(open(a), open(b), open(c));
  return bit_cast<T>(sums[0] >> 16 | (sums[1] & 0xffff0000));
}

template <class T, IfOneOf<T, __half> = 0> HIPIFY_INTRINSIC T narrow_tanh(T a) { return __float2half(::tanhf(__half2float(a))); }
template <class T, IfOneOf<T, __hip_bfloat16> = 0> HIPIFY_INTRINSIC T narrow_tanh(T a) { return close<T>(::tanhf(open(a))); }

}  // namespace num
}  // namespace detail
}  // namespace hipify

#define HIPIFY_NARROW_OPERATION(Type, name, op) \
  HIPIFY_FOR(Type) HIPIFY_PORTABLE T hipify_##name##_rn(HIPIFY_OPERAND a, HIPIFY_OPERAND b) { \
    HIPIFY_AS_WRITTEN \
    namespace num = hipify::detail::num; \
    return num::close<T>(decltype(num::open(a))(num::open(a) op num::open(b))); \
  } \
  HIPIFY_FOR(Type) HIPIFY_PORTABLE T hipify_##name##_sat(HIPIFY_OPERAND a, HIPIFY_OPERAND b) { \
    return hipify::detail::num::saturated(hipify_##name##_rn(a, b)); \
  }

#define HIPIFY_NARROW_EXTREME(Type, name, pick) \
  HIPIFY_FOR(Type) HIPIFY_PORTABLE T hipify_##name(HIPIFY_OPERAND a, HIPIFY_OPERAND b) { \
    namespace num = hipify::detail::num; \
    return num::keep<T>(pick(num::open(a), num::open(b))); \
  } \
  HIPIFY_FOR(Type) HIPIFY_PORTABLE T hipify_##name##_nan(HIPIFY_OPERAND a, HIPIFY_OPERAND b) { \
    namespace num = hipify::detail::num; \
    return num::unless_nan<T>(num::open(a), num::open(b), pick(num::open(a), num::open(b))); \
  }

#define HIPIFY_NARROW_FUSED(Type, name, finish) \
  HIPIFY_FOR(Type) HIPIFY_INTRINSIC T hipify_##name(HIPIFY_OPERAND a, HIPIFY_OPERAND b, HIPIFY_OPERAND c) { \
    return finish(hipify::detail::num::narrow_fma(a, b, c)); \
  }

// `lanes` is empty for a single value and 2 for a pair, as in CUDA's names.
#define HIPIFY_NARROW_ARITHMETIC(Type, lanes) \
  HIPIFY_NARROW_OPERATION(Type, hadd##lanes, +) \
  HIPIFY_NARROW_OPERATION(Type, hsub##lanes, -) \
  HIPIFY_NARROW_OPERATION(Type, hmul##lanes, *) \
  HIPIFY_NARROW_EXTREME(Type, hmin##lanes, __builtin_elementwise_min) \
  HIPIFY_NARROW_EXTREME(Type, hmax##lanes, __builtin_elementwise_max) \
  HIPIFY_NARROW_FUSED(Type, hfma##lanes, ) \
  HIPIFY_NARROW_FUSED(Type, hfma##lanes##_sat, hipify::detail::num::saturated) \
  HIPIFY_NARROW_FUSED(Type, hfma##lanes##_relu, hipify::detail::num::rectified)

#define HIPIFY_NARROW_FAMILY(Single, Pair) \
  HIPIFY_NARROW_ARITHMETIC(Single, ) \
  HIPIFY_NARROW_ARITHMETIC(Pair, 2) \
  HIPIFY_FOR(Pair) HIPIFY_INTRINSIC T hipify_hcmadd(HIPIFY_OPERAND a, HIPIFY_OPERAND b, HIPIFY_OPERAND c) { \
    const T partial = hipify_hfma2(T{a.x, a.x}, b, c); \
    return hipify_hfma2(T{__hneg(a.y), a.y}, __lowhigh2highlow(b), partial); \
  } \
  HIPIFY_FOR(Single) HIPIFY_INTRINSIC T hipify_htanh(HIPIFY_OPERAND a) { return hipify::detail::num::narrow_tanh(a); } \
  HIPIFY_FOR(Pair) HIPIFY_INTRINSIC T hipify_h2tanh(HIPIFY_OPERAND a) { return T{hipify_htanh(a.x), hipify_htanh(a.y)}; }

HIPIFY_NARROW_FAMILY(__half, __half2)
HIPIFY_NARROW_FAMILY(__hip_bfloat16, __hip_bfloat162)
#endif

#endif
