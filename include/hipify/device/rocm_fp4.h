// HIP's own 4-bit floats. They call constructors, which CUDA's vector types don't have.
#ifndef HIPIFY_DEVICE_ROCM_FP4_H
#define HIPIFY_DEVICE_ROCM_FP4_H

#include "rocm_fp8.h"

#if defined(__HIP__) && __has_include(<hip/hip_fp4.h>)
#define float2(...) HIPIFY_VECTOR_CALL(float2, __VA_ARGS__)
#define double2(...) HIPIFY_VECTOR_CALL(double2, __VA_ARGS__)
#include <hip/hip_fp4.h>
#undef float2
#undef double2
#endif

#endif
