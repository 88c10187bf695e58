// hipSPARSELt's header for any compiler, and the cuSPARSELt calls that it lacks.
#ifndef HIPIFY_HOST_API_SPARSELT_H
#define HIPIFY_HOST_API_SPARSELT_H

#include "common.h"

#if defined(__cplusplus) && __has_include(<hipsparselt/hipsparselt.h>)
#include "../device/rocm_fp8.h"

// hipSPARSELt includes HIP's 8-bit floats without using them, and they need the HIP compiler's bfloat16.
#if !defined(__HIP__) && !defined(HIP_INCLUDE_HIP_HIP_FP8_H)
#define HIP_INCLUDE_HIP_HIP_FP8_H
#endif

#include <hipsparselt/hipsparselt.h>

// Before ROCm 10.0, whose HIP is 7.15, hipSPARSELt leaves a program nothing to free here.
inline hipsparseStatus_t hipify_sparseLtMatmulAlgSelectionDestroy(const hipsparseLtMatmulAlgSelection_t* selection) {
#if HIPIFY_ROCM_AT_LEAST(7, 15)
  return hipsparseLtMatmulAlgSelectionDestroy(selection);
#else
  return selection ? HIPSPARSE_STATUS_SUCCESS : HIPSPARSE_STATUS_INVALID_VALUE;
#endif
}
#endif

#endif
