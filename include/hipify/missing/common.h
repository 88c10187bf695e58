// How a name that ROCm lacks is declared: code may mention it, and can't run it unawares.
#ifndef HIPIFY_MISSING_COMMON_H
#define HIPIFY_MISSING_COMMON_H

#include "../host.h"
#include "enumerators.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// The compiler reports a call when it generates code for it, which it doesn't for an unused helper.
// clang overlooks a call that may throw past a destructor, hence `nothrow`.
#ifdef __HIP__
#define HIPIFY_MISSING_CALL __attribute__((host, device, nothrow, error("ROCm has no counterpart of this function")))
#else
#define HIPIFY_MISSING_CALL __attribute__((nothrow, error("ROCm has no counterpart of this function")))
#endif

#if defined(__cplusplus)
extern "C++" {
struct hipify_any_argument {
  constexpr hipify_any_argument() {}
  template <class T> constexpr hipify_any_argument(T&&) {}
};
}
#define HIPIFY_MISSING_FUNCTION(name, count, result) extern "C++" HIPIFY_MISSING_CALL result name(HIPIFY_ANY_##count);
#elif __STDC_VERSION__ > 201710L
#define HIPIFY_MISSING_FUNCTION(name, count, result) HIPIFY_MISSING_CALL result name(...);
#else
#define HIPIFY_MISSING_FUNCTION(name, count, result) HIPIFY_MISSING_CALL result name();
#endif

// For a library in which any call may answer that the device lacks the feature, so that its callers expect that.
#if defined(__cplusplus)
#define HIPIFY_REFUSING_FUNCTION(name, count, result, status) \
  extern "C++" inline result name(HIPIFY_ANY_##count) { return status; }
#elif __STDC_VERSION__ > 201710L
#define HIPIFY_REFUSING_FUNCTION(name, count, result, status) static inline result name(...) { return status; }
#else
#define HIPIFY_REFUSING_FUNCTION(name, count, result, status) static inline result name() { return status; }
#endif

// The defaults serve CUDA's own default arguments, and its older forms.
#define HIPIFY_ANY_0
#define HIPIFY_ANY_1 hipify_any_argument = {}
#define HIPIFY_ANY_2 HIPIFY_ANY_1, HIPIFY_ANY_1
#define HIPIFY_ANY_3 HIPIFY_ANY_2, HIPIFY_ANY_1
#define HIPIFY_ANY_4 HIPIFY_ANY_3, HIPIFY_ANY_1
#define HIPIFY_ANY_5 HIPIFY_ANY_4, HIPIFY_ANY_1
#define HIPIFY_ANY_6 HIPIFY_ANY_5, HIPIFY_ANY_1
#define HIPIFY_ANY_7 HIPIFY_ANY_6, HIPIFY_ANY_1
#define HIPIFY_ANY_8 HIPIFY_ANY_7, HIPIFY_ANY_1
#define HIPIFY_ANY_9 HIPIFY_ANY_8, HIPIFY_ANY_1
#define HIPIFY_ANY_10 HIPIFY_ANY_9, HIPIFY_ANY_1
#define HIPIFY_ANY_11 HIPIFY_ANY_10, HIPIFY_ANY_1
#define HIPIFY_ANY_12 HIPIFY_ANY_11, HIPIFY_ANY_1
#define HIPIFY_ANY_13 HIPIFY_ANY_12, HIPIFY_ANY_1
#define HIPIFY_ANY_14 HIPIFY_ANY_13, HIPIFY_ANY_1
#define HIPIFY_ANY_15 HIPIFY_ANY_14, HIPIFY_ANY_1
#define HIPIFY_ANY_16 HIPIFY_ANY_15, HIPIFY_ANY_1
#define HIPIFY_ANY_17 HIPIFY_ANY_16, HIPIFY_ANY_1
#define HIPIFY_ANY_18 HIPIFY_ANY_17, HIPIFY_ANY_1
#define HIPIFY_ANY_19 HIPIFY_ANY_18, HIPIFY_ANY_1
#define HIPIFY_ANY_20 HIPIFY_ANY_19, HIPIFY_ANY_1
#define HIPIFY_ANY_21 HIPIFY_ANY_20, HIPIFY_ANY_1
#define HIPIFY_ANY_22 HIPIFY_ANY_21, HIPIFY_ANY_1
#define HIPIFY_ANY_23 HIPIFY_ANY_22, HIPIFY_ANY_1
#define HIPIFY_ANY_24 HIPIFY_ANY_23, HIPIFY_ANY_1
#define HIPIFY_ANY_25 HIPIFY_ANY_24, HIPIFY_ANY_1
#define HIPIFY_ANY_26 HIPIFY_ANY_25, HIPIFY_ANY_1
#define HIPIFY_ANY_27 HIPIFY_ANY_26, HIPIFY_ANY_1
#define HIPIFY_ANY_28 HIPIFY_ANY_27, HIPIFY_ANY_1
#define HIPIFY_ANY_29 HIPIFY_ANY_28, HIPIFY_ANY_1
#define HIPIFY_ANY_30 HIPIFY_ANY_29, HIPIFY_ANY_1
#define HIPIFY_ANY_31 HIPIFY_ANY_30, HIPIFY_ANY_1
#define HIPIFY_ANY_32 HIPIFY_ANY_31, HIPIFY_ANY_1

#endif
