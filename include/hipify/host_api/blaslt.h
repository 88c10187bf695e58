// Stands for cublasLt.h, which brings all of cuBLAS.
#ifndef HIPIFY_HOST_API_BLASLT_H
#define HIPIFY_HOST_API_BLASLT_H

#include "../device/rocm_fp8.h"
#include "blas.h"

// hipBLASLt's header is C++.
#ifdef __cplusplus
#include <hipblaslt/hipblaslt.h>
#endif

#endif
