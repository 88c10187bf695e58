// Stands for cublas_v2.h: hipBLAS with cuBLAS's signatures, and the headers that cublas_v2.h brings.
#ifndef HIPIFY_HOST_API_BLAS_H
#define HIPIFY_HOST_API_BLAS_H

#include "common.h"

#ifdef __cplusplus
#include "../device/fp16.h"
#ifdef __HIP__
#include "../device/bf16.h"
#endif
#endif

// Before ROCm 7, hipBLAS takes hipDataType and hipComplex only on request.
#if HIP_VERSION_MAJOR < 7 && !defined(HIPBLAS_V2)
#define HIPBLAS_V2
#endif
#include <hipblas/hipblas.h>

#endif
