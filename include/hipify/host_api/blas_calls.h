// cuBLAS calls that hipBLAS lacks, or has with other types.
#ifndef HIPIFY_HOST_API_BLAS_CALLS_H
#define HIPIFY_HOST_API_BLAS_CALLS_H

#include "blas.h"
#include "versions.h"

static inline hipblasStatus_t hipify_blasGetVersion(hipblasHandle_t handle, int* version) {
  (void)handle;  // cuBLAS accepts none
  if (!version) return HIPBLAS_STATUS_INVALID_VALUE;
  *version = HIPIFY_BLAS_VERSION;
  return HIPBLAS_STATUS_SUCCESS;
}

// cuBLAS also takes complex 8-bit integers here.
#define HIPIFY_BLAS_RANK_UPDATE(name, call, Scalar)                                                               \
  static inline hipblasStatus_t hipify_blas##name(hipblasHandle_t handle, hipblasFillMode_t fill,                 \
                                                  hipblasOperation_t op, int n, int k, const Scalar* alpha,       \
                                                  const void* a, hipDataType a_type, int lda, const Scalar* beta, \
                                                  void* c, hipDataType c_type, int ldc) {                         \
    if (a_type != HIP_C_32F || c_type != HIP_C_32F) return HIPBLAS_STATUS_NOT_SUPPORTED;                          \
    return call(handle, fill, op, n, k, alpha, (const hipComplex*)a, lda, beta, (hipComplex*)c, ldc);             \
  }
HIPIFY_BLAS_RANK_UPDATE(CherkEx, hipblasCherk, float)
HIPIFY_BLAS_RANK_UPDATE(Cherk3mEx, hipblasCherk, float)
HIPIFY_BLAS_RANK_UPDATE(CsyrkEx, hipblasCsyrk, hipComplex)
HIPIFY_BLAS_RANK_UPDATE(Csyrk3mEx, hipblasCsyrk, hipComplex)
#undef HIPIFY_BLAS_RANK_UPDATE

// Copies a triangle into its packed form or out of it, one column at a time.
static inline hipblasStatus_t hipify_copy_triangle(hipblasHandle_t handle, hipblasFillMode_t fill, int n, int lda,
                                                   size_t element, const void* from, void* to, int packs) {
  const int is_upper = fill == HIPBLAS_FILL_MODE_UPPER;
  hipStream_t stream;
  const hipblasStatus_t status = hipblasGetStream(handle, &stream);
  if (status != HIPBLAS_STATUS_SUCCESS) return status;
  if (n < 0 || lda < n || !(is_upper || fill == HIPBLAS_FILL_MODE_LOWER)) return HIPBLAS_STATUS_INVALID_VALUE;
  for (size_t column = 0, packed = 0; column < (size_t)n; ++column) {
    const size_t full = (column * lda + (is_upper ? 0 : column)) * element;
    const size_t bytes = (is_upper ? column + 1 : n - column) * element;
    if (hipMemcpyAsync((char*)to + (packs ? packed : full), (const char*)from + (packs ? full : packed), bytes,
                       hipMemcpyDeviceToDevice, stream) != hipSuccess) {
      return HIPBLAS_STATUS_EXECUTION_FAILED;
    }
    packed += bytes;
  }
  return HIPBLAS_STATUS_SUCCESS;
}

#define HIPIFY_BLAS_PACKING(letter, Element)                                                                      \
  static inline hipblasStatus_t hipify_blas##letter##tpttr(hipblasHandle_t handle, hipblasFillMode_t fill, int n, \
                                                           const Element* packed, Element* a, int lda) {          \
    return hipify_copy_triangle(handle, fill, n, lda, sizeof(Element), packed, a, 0);                             \
  }                                                                                                               \
  static inline hipblasStatus_t hipify_blas##letter##trttp(hipblasHandle_t handle, hipblasFillMode_t fill, int n, \
                                                           const Element* a, int lda, Element* packed) {          \
    return hipify_copy_triangle(handle, fill, n, lda, sizeof(Element), a, packed, 1);                             \
  }
HIPIFY_BLAS_PACKING(S, float)
HIPIFY_BLAS_PACKING(D, double)
HIPIFY_BLAS_PACKING(C, hipComplex)
HIPIFY_BLAS_PACKING(Z, hipDoubleComplex)
#undef HIPIFY_BLAS_PACKING

// hipBLAS declares these inputs without const, and doesn't write to them.
#define HIPIFY_BLAS_LU_CALLS(letter, Element)                                                                    \
  static inline hipblasStatus_t hipify_blas##letter##getriBatched(                                               \
      hipblasHandle_t handle, int n, const Element* const a[], int lda, const int* pivots, Element* const c[],   \
      int ldc, int* info, int batch) {                                                                           \
    return hipblas##letter##getriBatched(handle, n, (Element* const*)a, lda, (int*)pivots, c, ldc, info, batch); \
  }                                                                                                              \
  static inline hipblasStatus_t hipify_blas##letter##getrsBatched(                                               \
      hipblasHandle_t handle, hipblasOperation_t op, int n, int sides, const Element* const a[], int lda,        \
      const int* pivots, Element* const b[], int ldb, int* info, int batch) {                                    \
    return hipblas##letter##getrsBatched(handle, op, n, sides, (Element* const*)a, lda, pivots, b, ldb, info,    \
                                         batch);                                                                 \
  }

HIPIFY_BLAS_LU_CALLS(S, float)
HIPIFY_BLAS_LU_CALLS(D, double)
HIPIFY_BLAS_LU_CALLS(C, hipComplex)
HIPIFY_BLAS_LU_CALLS(Z, hipDoubleComplex)
#undef HIPIFY_BLAS_LU_CALLS

#ifdef __cplusplus
// hipblasHalf is a 16-bit integer that holds the bits of a __half.
#define HIPIFY_BLAS_HALF_CALLS(suffix, Size)                                                                    \
  inline hipblasStatus_t hipify_blasHgemm##suffix(                                                              \
      hipblasHandle_t handle, hipblasOperation_t op_a, hipblasOperation_t op_b, Size m, Size n, Size k,         \
      const __half* alpha, const __half* a, Size lda, const __half* b, Size ldb, const __half* beta, __half* c, \
      Size ldc) {                                                                                               \
    typedef const hipblasHalf* In;                                                                              \
    return hipblasHgemm##suffix(handle, op_a, op_b, m, n, k, (In)alpha, (In)a, lda, (In)b, ldb, (In)beta,       \
                                (hipblasHalf*)c, ldc);                                                          \
  }                                                                                                             \
  inline hipblasStatus_t hipify_blasHgemmBatched##suffix(                                                       \
      hipblasHandle_t handle, hipblasOperation_t op_a, hipblasOperation_t op_b, Size m, Size n, Size k,         \
      const __half* alpha, const __half* const a[], Size lda, const __half* const b[], Size ldb,                \
      const __half* beta, __half* const c[], Size ldc, Size batch) {                                            \
    typedef const hipblasHalf* In;                                                                              \
    return hipblasHgemmBatched##suffix(handle, op_a, op_b, m, n, k, (In)alpha, (const In*)a, lda, (const In*)b, \
                                       ldb, (In)beta, (hipblasHalf* const*)c, ldc, batch);                      \
  }                                                                                                             \
  inline hipblasStatus_t hipify_blasHgemmStridedBatched##suffix(                                                \
      hipblasHandle_t handle, hipblasOperation_t op_a, hipblasOperation_t op_b, Size m, Size n, Size k,         \
      const __half* alpha, const __half* a, Size lda, long long stride_a, const __half* b, Size ldb,            \
      long long stride_b, const __half* beta, __half* c, Size ldc, long long stride_c, Size batch) {            \
    typedef const hipblasHalf* In;                                                                              \
    return hipblasHgemmStridedBatched##suffix(handle, op_a, op_b, m, n, k, (In)alpha, (In)a, lda, stride_a,     \
                                              (In)b, ldb, stride_b, (In)beta, (hipblasHalf*)c, ldc, stride_c,   \
                                              batch);                                                           \
  }

HIPIFY_BLAS_HALF_CALLS(, int)
#if HIPIFY_ROCM_AT_LEAST(6, 3)
HIPIFY_BLAS_HALF_CALLS(_64, int64_t)
#endif
#undef HIPIFY_BLAS_HALF_CALLS
#endif

#endif
