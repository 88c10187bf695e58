// cuBLAS's products of matrices of any type.
#ifndef HIPIFY_HOST_API_BLAS_GEMM_H
#define HIPIFY_HOST_API_BLAS_GEMM_H

#include "blas_modes.h"

// The lists of matrices are constant in cuBLAS. hipBLAS doesn't say so, and doesn't write to them.
#define HIPIFY_BLAS_GEMM_CALLS(suffix, Size, Compute, convert)                                                     \
  static inline hipblasStatus_t hipify_blasGemmEx##suffix(                                                         \
      hipblasHandle_t handle, hipblasOperation_t op_a, hipblasOperation_t op_b, Size m, Size n, Size k,            \
      const void* alpha, const void* a, hipDataType a_type, Size lda, const void* b, hipDataType b_type, Size ldb, \
      const void* beta, void* c, hipDataType c_type, Size ldc, Compute compute, hipblasGemmAlgo_t algorithm) {     \
    return hipblasGemmEx##suffix(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c,      \
                                 c_type, ldc, convert(compute), algorithm);                                        \
  }                                                                                                                \
  static inline hipblasStatus_t hipify_blasGemmBatchedEx##suffix(                                                  \
      hipblasHandle_t handle, hipblasOperation_t op_a, hipblasOperation_t op_b, Size m, Size n, Size k,            \
      const void* alpha, const void* const a[], hipDataType a_type, Size lda, const void* const b[],               \
      hipDataType b_type, Size ldb, const void* beta, void* const c[], hipDataType c_type, Size ldc, Size batch,   \
      Compute compute, hipblasGemmAlgo_t algorithm) {                                                              \
    return hipblasGemmBatchedEx##suffix(handle, op_a, op_b, m, n, k, alpha, (const void**)a, a_type, lda,          \
                                        (const void**)b, b_type, ldb, beta, (void**)c, c_type, ldc, batch,         \
                                        convert(compute), algorithm);                                              \
  }                                                                                                                \
  static inline hipblasStatus_t hipify_blasGemmStridedBatchedEx##suffix(                                           \
      hipblasHandle_t handle, hipblasOperation_t op_a, hipblasOperation_t op_b, Size m, Size n, Size k,            \
      const void* alpha, const void* a, hipDataType a_type, Size lda, long long stride_a, const void* b,           \
      hipDataType b_type, Size ldb, long long stride_b, const void* beta, void* c, hipDataType c_type, Size ldc,   \
      long long stride_c, Size batch, Compute compute, hipblasGemmAlgo_t algorithm) {                              \
    return hipblasGemmStridedBatchedEx##suffix(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, stride_a, b,    \
                                               b_type, ldb, stride_b, beta, c, c_type, ldc, stride_c, batch,       \
                                               convert(compute), algorithm);                                       \
  }

HIPIFY_BLAS_GEMM_CALLS(, int, hipblasComputeType_t, hipify_plain_compute_type)
#if HIPIFY_ROCM_AT_LEAST(6, 3)
HIPIFY_BLAS_GEMM_CALLS(_64, int64_t, hipblasComputeType_t, hipify_plain_compute_type)
#endif

// C++ also takes a data type for the compute type, as all releases before CUDA 11 did.
#ifdef __cplusplus
extern "C++" {
inline hipblasComputeType_t hipify_compute_type_of(hipDataType type) {
  if (type == HIP_R_16F) return HIPBLAS_COMPUTE_16F;
  if (type == HIP_R_32F || type == HIP_C_32F) return HIPBLAS_COMPUTE_32F;
  if (type == HIP_R_64F || type == HIP_C_64F) return HIPBLAS_COMPUTE_64F;
  if (type == HIP_R_32I) return HIPBLAS_COMPUTE_32I;
  return HIPIFY_MISSING_ENUMERATOR(hipblasComputeType_t, 0);
}

HIPIFY_BLAS_GEMM_CALLS(, int, hipDataType, hipify_compute_type_of)
}
#endif
#undef HIPIFY_BLAS_GEMM_CALLS

#define HIPIFY_BLAS_SINGLE_GEMM(name, Scalar)                                                                      \
  static inline hipblasStatus_t hipify_blas##name(                                                                 \
      hipblasHandle_t handle, hipblasOperation_t op_a, hipblasOperation_t op_b, int m, int n, int k,               \
      const Scalar* alpha, const void* a, hipDataType a_type, int lda, const void* b, hipDataType b_type, int ldb, \
      const Scalar* beta, void* c, hipDataType c_type, int ldc) {                                                  \
    return hipblasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc, \
                         HIPBLAS_COMPUTE_32F, HIPBLAS_GEMM_DEFAULT);                                               \
  }
HIPIFY_BLAS_SINGLE_GEMM(SgemmEx, float)
HIPIFY_BLAS_SINGLE_GEMM(CgemmEx, hipComplex)
HIPIFY_BLAS_SINGLE_GEMM(Cgemm3mEx, hipComplex)
#undef HIPIFY_BLAS_SINGLE_GEMM

// The bytes of alpha and of beta.
static inline size_t hipify_scalar_size(hipblasComputeType_t compute, hipDataType c_type) {
  const hipblasComputeType_t plain = hipify_plain_compute_type(compute);
  const size_t part = plain == HIPBLAS_COMPUTE_16F ? 2 : plain == HIPBLAS_COMPUTE_64F ? 8 : 4;
  return c_type == HIP_C_32F || c_type == HIP_C_64F ? 2 * part : part;
}

// Each group is one batched product. The lists of matrices run on from group to group.
static inline hipblasStatus_t hipify_blasGemmGroupedBatchedEx(
    hipblasHandle_t handle, const hipblasOperation_t op_a[], const hipblasOperation_t op_b[], const int m[],
    const int n[], const int k[], const void* alpha, const void* const a[], hipDataType a_type, const int lda[],
    const void* const b[], hipDataType b_type, const int ldb[], const void* beta, void* const c[],
    hipDataType c_type, const int ldc[], int groups, const int sizes[], hipblasComputeType_t compute) {
  const size_t scalar = hipify_scalar_size(compute, c_type);
  hipblasPointerMode_t mode;
  hipblasStatus_t status = hipblasGetPointerMode(handle, &mode);
  if (status != HIPBLAS_STATUS_SUCCESS) return status;
  if (mode != HIPBLAS_POINTER_MODE_HOST) return HIPBLAS_STATUS_NOT_SUPPORTED;  // as in cuBLAS
  if (groups < 0) return HIPBLAS_STATUS_INVALID_VALUE;
  if (groups && !(op_a && op_b && m && n && k && alpha && lda && ldb && beta && ldc && sizes)) {
    return HIPBLAS_STATUS_INVALID_VALUE;
  }
  for (int i = 0; i < groups && status == HIPBLAS_STATUS_SUCCESS; ++i) {
    status = hipify_blasGemmBatchedEx(handle, op_a[i], op_b[i], m[i], n[i], k[i], (const char*)alpha + i * scalar, a,
                                      a_type, lda[i], b, b_type, ldb[i], (const char*)beta + i * scalar, c, c_type,
                                      ldc[i], sizes[i], compute, HIPBLAS_GEMM_DEFAULT);
    a += sizes[i], b += sizes[i], c += sizes[i];
  }
  return status;
}

#define HIPIFY_BLAS_GROUPED_GEMM(letter, Element, type, compute)                                                 \
  static inline hipblasStatus_t hipify_blas##letter##gemmGroupedBatched(                                         \
      hipblasHandle_t handle, const hipblasOperation_t op_a[], const hipblasOperation_t op_b[], const int m[],   \
      const int n[], const int k[], const Element alpha[], const Element* const a[], const int lda[],            \
      const Element* const b[], const int ldb[], const Element beta[], Element* const c[], const int ldc[],      \
      int groups, const int sizes[]) {                                                                           \
    return hipify_blasGemmGroupedBatchedEx(handle, op_a, op_b, m, n, k, alpha, (const void* const*)a, type, lda, \
                                           (const void* const*)b, type, ldb, beta, (void* const*)c, type, ldc,   \
                                           groups, sizes, compute);                                              \
  }
HIPIFY_BLAS_GROUPED_GEMM(S, float, HIP_R_32F, HIPBLAS_COMPUTE_32F)
HIPIFY_BLAS_GROUPED_GEMM(D, double, HIP_R_64F, HIPBLAS_COMPUTE_64F)
#undef HIPIFY_BLAS_GROUPED_GEMM

#endif
