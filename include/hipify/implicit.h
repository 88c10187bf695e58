// What nvcc gives every file without being asked: the runtime, its types, and some of the C library.
// It comes before any of ROCm's headers. Like nvcc's, it declares nothing for a host compiler.
#ifndef HIPIFY_IMPLICIT_H
#define HIPIFY_IMPLICIT_H

#include "host.h"
#include "thrust_system.h"

#if defined(__HIP__)
#include "lenient.h"
#include "preferred.h"
#include "throws.h"
#include "vector_types.h"

// HIP computes this in single precision. CUDA follows C++11, which promotes both operands to double.
extern "C++" {
__device__ inline double pow(float base, int exponent) HIPIFY_OVER_HIP { return ::pow(double(base), exponent); }

// HIP's give a bool.
#define HIPIFY_GIVES_INT(name, Number, test) \
  __device__ inline int name(Number x) HIPIFY_OVER_HIP { return __builtin_##test(x) ? 1 : 0; }
#define HIPIFY_TEST(name, test) HIPIFY_GIVES_INT(name, double, test) HIPIFY_GIVES_INT(name##f, float, test)
HIPIFY_TEST(__finite, isfinite)
HIPIFY_TEST(__isinf, isinf)
HIPIFY_TEST(__isnan, isnan)
HIPIFY_TEST(__signbit, signbit)
#undef HIPIFY_TEST
#undef HIPIFY_GIVES_INT
}
#endif

#if defined(__HIP__) && !defined(__HIPCC_RTC__)
extern "C++" {
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <utility>

// HIP leaves these ordinary names defined, and no longer needs them.
#pragma push_macro("HW_ID")
#pragma push_macro("MASK1")
#pragma push_macro("MASK2")
#include <hip/hip_runtime.h>
#pragma pop_macro("HW_ID")
#pragma pop_macro("MASK1")
#pragma pop_macro("MASK2")

// HIP's gives a long long.
__device__ inline clock_t clock() HIPIFY_OVER_HIP { return clock64(); }

// In CUDA one function serves both sides. HIP adds the device's after the standard library has taken the host's.
namespace std {
using ::clock;
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::pow;
using ::printf;
}  // namespace std
}

#include "host_api/grid_limit.h"
#endif

#endif
