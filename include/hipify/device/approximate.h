// CUDA's fast division, power and logarithms. HIP's are the accurate ones, at 11 to over 100 instructions.
#ifndef HIPIFY_DEVICE_APPROXIMATE_H
#define HIPIFY_DEVICE_APPROXIMATE_H

#include "common.h"

#if defined(__HIP__)
// AMD's reciprocal takes a subnormal for zero. So a small divisor is scaled, and one above 2^126 gives zero as in CUDA.
HIPIFY_INTRINSIC float hipify_fdividef(float x, float y) {
  const bool keeps_subnormals = __builtin_canonicalizef(__FLT_DENORM_MIN__) != 0;
  const float scale = keeps_subnormals && __builtin_fabsf(y) < __FLT_MIN__ ? 16777216.f : 1.f;
  return x * scale * __builtin_amdgcn_rcpf(y * scale);
}

HIPIFY_INTRINSIC float hipify_powf(float x, float y) { return __builtin_exp2f(y * __builtin_log2f(x)); }
HIPIFY_INTRINSIC float hipify_logf(float x) { return __builtin_log2f(x) * 0.693147181f; }
HIPIFY_INTRINSIC float hipify_log10f(float x) { return __builtin_log2f(x) * 0.301029996f; }
#endif

#endif
