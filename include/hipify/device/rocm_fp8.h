// HIP's own 8-bit floats, read ahead of the headers that include them: hipBLASLt's and PyTorch's.
// They call constructors, which CUDA's vector types don't have.
#ifndef HIPIFY_DEVICE_ROCM_FP8_H
#define HIPIFY_DEVICE_ROCM_FP8_H

#if defined(__HIP__) && __has_include(<hip/hip_fp8.h>)
#include "bf16.h"

#define float2(...) HIPIFY_VECTOR_CALL(float2, __VA_ARGS__)
#define float4(...) HIPIFY_VECTOR_CALL(float4, __VA_ARGS__)
#include <hip/hip_fp8.h>
#undef float2
#undef float4
#endif

#endif
