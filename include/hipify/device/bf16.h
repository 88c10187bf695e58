// Stands for cuda_bf16.h: HIP's bfloat16 types, with the conversions and comparisons that CUDA's have.
#ifndef HIPIFY_DEVICE_BF16_H
#define HIPIFY_DEVICE_BF16_H

#include "bf16_libgcc.h"
#include "fp16.h"
#include "odd.h"

#if HIPIFY_EXTENDS_HALF_TYPES && !defined(_HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_)
#include <climits>
#include <cmath>

// HIP's conversions from these types round twice.
#define HIPIFY_BFLOAT16_FROM(T) \
  HIPIFY_PORTABLE __hip_bfloat16(T wide) HIPIFY_PREFERRED : __hip_bfloat16(hipify::detail::num::odd_float(wide)) {} \
  HIPIFY_PORTABLE __hip_bfloat16& operator=(T wide) HIPIFY_PREFERRED { return *this = __hip_bfloat16(wide); }

// HIP's casts are undefined out of range, where CUDA's saturate.
#define HIPIFY_BFLOAT16_TO(qualifier, Int) \
  HIPIFY_PORTABLE operator Int() qualifier HIPIFY_PREFERRED { \
    return hipify::detail::num::to_integer<Int, hipify::detail::num::Round::zero>(float(*this)); \
  }

// Adds those, and the constructors from 64-bit integers and from half, in the way that fp16.h explains.
// Each definition of the label serves once and uncovers the one above: first the single's, then the pair's.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wkeyword-macro"
#pragma push_macro("public")
#undef public
#define public public: HIPIFY_ASSIGN_LANES(__hip_bfloat16) public _Pragma("pop_macro(\"public\")")
#pragma push_macro("public")
#undef public
#define public \
  public: \
    HIPIFY_BFLOAT16_FROM(int) \
    HIPIFY_BFLOAT16_FROM(unsigned) \
    HIPIFY_BFLOAT16_FROM(double) \
    HIPIFY_EACH_INTEGER(HIPIFY_BFLOAT16_TO, const) \
    template <class T, hipify::detail::num::If<std::is_integral<T>::value && sizeof(T) == 8> = 0> \
    HIPIFY_PORTABLE __hip_bfloat16(T whole) : __hip_bfloat16(hipify::detail::num::odd_float(whole)) {} \
    template <class T, hipify::detail::num::If<std::is_integral<T>::value && sizeof(T) == 8> = 0> \
    HIPIFY_PORTABLE __hip_bfloat16& operator=(T whole) { return *this = __hip_bfloat16(whole); } \
    template <class T, hipify::detail::num::If<std::is_same<T, __half>::value> = 0> \
    HIPIFY_PORTABLE explicit __hip_bfloat16(const T& other) : __hip_bfloat16(__half2float(other)) {} \
  public _Pragma("pop_macro(\"public\")")
#include <hip/hip_bf16.h>
#pragma clang diagnostic pop
#elif defined(__HIP__)
#include <hip/hip_bf16.h>
#elif defined(__cplusplus)
#include "bf16_host.h"
#endif

#if defined(__HIP__) && !defined(__CUDA_NO_BFLOAT162_OPERATORS__)
// HIP's orderings never read the left operand's upper lane, and its != holds if one lane differs.
HIPIFY_PAIR_OPERATOR(__hip_bfloat162, <)
HIPIFY_PAIR_OPERATOR(__hip_bfloat162, <=)
HIPIFY_PAIR_OPERATOR(__hip_bfloat162, >)
HIPIFY_PAIR_OPERATOR(__hip_bfloat162, >=)
HIPIFY_PAIR_OPERATOR(__hip_bfloat162, !=)
#endif

#endif
