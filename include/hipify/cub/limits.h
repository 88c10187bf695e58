// cub::FpLimits, which hipCUB declares in a header that its others may not bring, and lacks for bfloat16.
#ifndef HIPIFY_CUB_LIMITS_H
#define HIPIFY_CUB_LIMITS_H

#if defined(__HIP__)
#include "prelude.h"

#include <hipcub/util_type.hpp>

#include <type_traits>

struct __hip_bfloat16;

namespace hipcub {

template <class T, class = void> struct hipify_FpLimits : FpLimits<T> {};

// hipCUB has the limits only of ROCm's other bfloat16 type.
template <class T> struct hipify_FpLimits<T, typename std::enable_if<std::is_same<T, __hip_bfloat16>::value>::type> {
  __host__ __device__ static T Max() { return T(0x1.FEp127f); }
  __host__ __device__ static T Lowest() { return T(-0x1.FEp127f); }
};

}  // namespace hipcub
#endif

#endif
