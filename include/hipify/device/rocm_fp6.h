// HIP's own 6-bit floats, so that they can share a file with its 4-bit ones.
#ifndef HIPIFY_DEVICE_ROCM_FP6_H
#define HIPIFY_DEVICE_ROCM_FP6_H

#include "bf16.h"

#if defined(__HIP__) && __has_include(<hip/hip_fp6.h>)
// The header of the 4-bit floats defines these helpers too.
#define half_to_f16 fp6_half_to_f16
#define half2_to_f16x2 fp6_half2_to_f16x2
#define hipbf16_to_bf16 fp6_hipbf16_to_bf16
#define hipbf162_to_bf16x2 fp6_hipbf162_to_bf16x2
#include <hip/hip_fp6.h>
#undef half_to_f16
#undef half2_to_f16x2
#undef hipbf16_to_bf16
#undef hipbf162_to_bf16x2
#endif

#endif
