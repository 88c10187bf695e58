// Stands for cuda_fp16.h: HIP's half types, with the conversions and comparisons that CUDA's have.
#ifndef HIPIFY_DEVICE_FP16_H
#define HIPIFY_DEVICE_FP16_H

#include "../toolkit.h"
#include "convert.h"

#if defined(__CUDA_NO_HALF_OPERATORS__) && !defined(__HIP_NO_HALF_OPERATORS__)
#define __HIP_NO_HALF_OPERATORS__ 1
#endif
#if defined(__CUDA_NO_HALF_CONVERSIONS__) && !defined(__HIP_NO_HALF_CONVERSIONS__)
#define __HIP_NO_HALF_CONVERSIONS__ 1
#endif

// Constructors, assignments and saturating casts can only be members, and the types must stay HIP's for ROCm's libraries
// to know them. So they are added at the access labels, in the releases whose classes are known.
#if defined(__HIP__) && HIP_VERSION >= 60400000 && HIP_VERSION < 70300000
#define HIPIFY_EXTENDS_HALF_TYPES 1
#else
#define HIPIFY_EXTENDS_HALF_TYPES 0
#endif

#if HIPIFY_EXTENDS_HALF_TYPES
// What HIP's header includes must be read before the labels change.
#include <algorithm>
#include <initializer_list>
#include <utility>

struct __half;
struct __hip_bfloat16;

namespace hipify {
namespace detail {
namespace num {

// `pair = {a, b}` is ambiguous in HIP. Lanes that the list leaves out are zero.
template <class T, class Lane> HIPIFY_PORTABLE T& assign_lanes(T& target, std::initializer_list<Lane> values) {
  Lane lanes[sizeof(T) / sizeof(Lane)] = {};
  for (size_t i = 0; i < sizeof(T) / sizeof(Lane) && i < values.size(); ++i) lanes[i] = values.begin()[i];
  return target = bit_cast<T>(lanes);
}

}  // namespace num
}  // namespace detail
}  // namespace hipify

#define HIPIFY_ASSIGN_LANES(T) \
  template <class Lane = T> \
  HIPIFY_PORTABLE auto& operator=(std::initializer_list<hipify::detail::num::Given<Lane>> values) { \
    return hipify::detail::num::assign_lanes(*this, values); \
  }

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wkeyword-macro"
#pragma push_macro("public")
#pragma push_macro("protected")
#undef public
#undef protected
#ifndef __HIP_NO_HALF_CONVERSIONS__
#define protected \
  template <class T, hipify::detail::num::If<std::is_same<T, __hip_bfloat16>::value> = 0> \
  HIPIFY_PORTABLE explicit __half(const T& other) : data(float(other)) {} \
  template <class T, hipify::detail::num::If<std::is_integral<T>::value && !std::is_same<T, bool>::value && sizeof(T) <= 8> = 0> \
  HIPIFY_PORTABLE operator T() const HIPIFY_PREFERRED { \
    return hipify::detail::num::to_integer<T, hipify::detail::num::Round::zero>(float(data)); \
  } \
  protected
#endif
#define public public: HIPIFY_ASSIGN_LANES(__half) public
#include <hip/hip_fp16.h>
#pragma pop_macro("protected")
#pragma pop_macro("public")
#pragma clang diagnostic pop
#else
#include <hip/hip_fp16.h>
#endif

#if defined(__CLANG_HIP_CMATH_H__) && __clang_major__ < 20
// clang's templates for mixed operands fail hard on these types, even where a project has its own max or pow.
struct __hip_bfloat16;
template <> struct __hip::__numeric_type<__half> : std::false_type {};
template <> struct __hip::__numeric_type<__hip_bfloat16> : std::false_type {};
#endif

#if defined(__HIP__)
// Defines an operator on pairs that holds if it does in both lanes.
#define HIPIFY_PAIR_OPERATOR(Pair, op) \
  HIPIFY_PORTABLE bool operator op(const Pair& a, const Pair& b) HIPIFY_PREFERRED { \
    return __low2float(a) op __low2float(b) && __high2float(a) op __high2float(b); \
  }

#ifndef __HIP_NO_HALF_OPERATORS__
// HIP's <= and >= hold for NaN. On pairs they and != hold if one lane passes.
HIPIFY_PORTABLE bool operator<=(const __half& a, const __half& b) HIPIFY_PREFERRED { return __hle(a, b); }
HIPIFY_PORTABLE bool operator>=(const __half& a, const __half& b) HIPIFY_PREFERRED { return __hge(a, b); }
#ifndef __CUDA_NO_HALF2_OPERATORS__
HIPIFY_PAIR_OPERATOR(__half2, <=)
HIPIFY_PAIR_OPERATOR(__half2, >=)
HIPIFY_PAIR_OPERATOR(__half2, !=)
#endif
#endif
#endif

#endif
