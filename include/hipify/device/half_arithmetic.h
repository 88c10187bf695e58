// The arithmetic on half and bfloat16 that HIP lacks, or that treats NaN or rounds in another way.
#ifndef HIPIFY_DEVICE_HALF_ARITHMETIC_H
#define HIPIFY_DEVICE_HALF_ARITHMETIC_H

#include "bf16.h"
#include "rounding.h"

#if defined(__HIP__)
namespace hipify {
namespace detail {
namespace num {

using F16x2 = _Float16 __attribute__((ext_vector_type(2)));
using F32x2 = float __attribute__((ext_vector_type(2)));

// open() gives the type that the hardware computes in. close() rounds back, and keep() goes back with a
// value that needs no rounding.
HIPIFY_PORTABLE _Float16 open(__half x) { return bit_cast<_Float16>(x); }
HIPIFY_PORTABLE F16x2 open(__half2 x) { return bit_cast<F16x2>(x); }
HIPIFY_PORTABLE float open(__hip_bfloat16 x) { return __bfloat162float(x); }
HIPIFY_PORTABLE F32x2 open(__hip_bfloat162 x) { return F32x2{open(x.x), open(x.y)}; }

HIPIFY_PORTABLE __half keep(_Float16 x) { return bit_cast<__half>(x); }
HIPIFY_PORTABLE __half2 keep(F16x2 x) { return bit_cast<__half2>(x); }
HIPIFY_PORTABLE __hip_bfloat16 keep(float x) { return __ushort_as_bfloat16(bits(x) >> 16); }
HIPIFY_PORTABLE __hip_bfloat162 keep(F32x2 x) { return {keep(x[0]), keep(x[1])}; }

template <class V> HIPIFY_PORTABLE auto close(V x) { return keep(x); }
HIPIFY_PORTABLE __hip_bfloat16 close(float x) { return __float2bfloat16(x); }
HIPIFY_PORTABLE __hip_bfloat162 close(F32x2 x) { return {close(x[0]), close(x[1])}; }

template <class V> HIPIFY_PORTABLE auto saturated(V x) {
  return keep(x > V(0) ? __builtin_elementwise_min(x, V(1)) : V(0));
}
template <class V> HIPIFY_PORTABLE auto rectified(V x) { return keep(x <= V(0) ? V(0) : x); }
template <class V> HIPIFY_PORTABLE auto unless_nan(V a, V b, V result) {
  return keep(a != a || b != b ? V(__builtin_nanf("")) : result);
}

template <class T> HIPIFY_PORTABLE T narrow_fma(T a, T b, T c) { return keep(fused(open(a), open(b), open(c))); }

HIPIFY_PORTABLE __hip_bfloat16 narrow_fma(__hip_bfloat16 a, __hip_bfloat16 b, __hip_bfloat16 c) {
  float sum = fused(open(a), open(b), open(c));
  // Rounding twice goes wrong only where the first lands halfway between two results.
  if (__builtin_expect((bits(sum) & 0xffff) == 0x8000, false)) {
    const double product = double(open(a)) * open(b), addend = open(c);
    const double error = (product + addend - sum) + sum_error(product, addend);
    sum = error > 0 ? redirect<Round::up>(sum, error) : redirect<Round::down>(sum, error);
  }
  return close(sum);
}

HIPIFY_PORTABLE __hip_bfloat162 narrow_fma(__hip_bfloat162 a, __hip_bfloat162 b, __hip_bfloat162 c) {
  return {narrow_fma(a.x, b.x, c.x), narrow_fma(a.y, b.y, c.y)};
}

}  // namespace num
}  // namespace detail
}  // namespace hipify

#define HIPIFY_NARROW_OPERATION(T, name, op) \
  HIPIFY_PORTABLE T hipify_##name##_rn(T a, T b) { \
    HIPIFY_AS_WRITTEN \
    namespace num = hipify::detail::num; \
    return num::close(num::open(a) op num::open(b)); \
  } \
  HIPIFY_PORTABLE T hipify_##name##_sat(T a, T b) { \
    return hipify::detail::num::saturated(hipify::detail::num::open(hipify_##name##_rn(a, b))); \
  }

#define HIPIFY_NARROW_EXTREME(T, name, pick) \
  HIPIFY_PORTABLE T hipify_##name(T a, T b) { \
    namespace num = hipify::detail::num; \
    return num::keep(pick(num::open(a), num::open(b))); \
  } \
  HIPIFY_PORTABLE T hipify_##name##_nan(T a, T b) { \
    namespace num = hipify::detail::num; \
    return num::unless_nan(num::open(a), num::open(b), pick(num::open(a), num::open(b))); \
  }

// `lanes` is empty for a single value and 2 for a pair, as in CUDA's names.
#define HIPIFY_NARROW_ARITHMETIC(T, lanes) \
  HIPIFY_NARROW_OPERATION(T, hadd##lanes, +) \
  HIPIFY_NARROW_OPERATION(T, hsub##lanes, -) \
  HIPIFY_NARROW_OPERATION(T, hmul##lanes, *) \
  HIPIFY_NARROW_EXTREME(T, hmin##lanes, __builtin_elementwise_min) \
  HIPIFY_NARROW_EXTREME(T, hmax##lanes, __builtin_elementwise_max) \
  HIPIFY_INTRINSIC T hipify_hfma##lanes(T a, T b, T c) { return hipify::detail::num::narrow_fma(a, b, c); } \
  HIPIFY_INTRINSIC T hipify_hfma##lanes##_sat(T a, T b, T c) { \
    return hipify::detail::num::saturated(hipify::detail::num::open(hipify_hfma##lanes(a, b, c))); \
  } \
  HIPIFY_INTRINSIC T hipify_hfma##lanes##_relu(T a, T b, T c) { \
    return hipify::detail::num::rectified(hipify::detail::num::open(hipify_hfma##lanes(a, b, c))); \
  }

#define HIPIFY_NARROW_FAMILY(name, T, Pair) \
  HIPIFY_NARROW_ARITHMETIC(T, ) \
  HIPIFY_NARROW_ARITHMETIC(Pair, 2) \
  HIPIFY_INTRINSIC Pair hipify_hcmadd(Pair a, Pair b, Pair c) { \
    const Pair partial = hipify_hfma2(Pair{a.x, a.x}, b, c); \
    return hipify_hfma2(Pair{__hneg(a.y), a.y}, __lowhigh2highlow(b), partial); \
  } \
  HIPIFY_INTRINSIC T hipify_htanh(T a) { return __float2##name(::tanhf(__##name##2float(a))); } \
  HIPIFY_INTRINSIC Pair hipify_h2tanh(Pair a) { return Pair{hipify_htanh(a.x), hipify_htanh(a.y)}; }

HIPIFY_NARROW_FAMILY(half, __half, __half2)
HIPIFY_NARROW_FAMILY(bfloat16, __hip_bfloat16, __hip_bfloat162)
#endif

#endif
