// cuSOLVER's solvers that refine a low-precision solution. Here they solve in the main precision at once.
// They leave the matrix as it was, so hipSOLVER factorises a copy at the start of the workspace.
#ifndef HIPIFY_HOST_API_SOLVER_REFINEMENT_H
#define HIPIFY_HOST_API_SOLVER_REFINEMENT_H

#include "solver.h"

// With room to align what follows.
static inline size_t hipify_matrix_copy_size(int rows, int columns, size_t element) {
  return rows > 0 && columns > 0 ? ((size_t)rows * columns * element + 255) / 256 * 256 : 0;
}

static inline hipsolverStatus_t hipify_copy_matrix(hipsolverHandle_t handle, int rows, int columns, size_t element,
                                                   const void* a, int lda, void* work, size_t bytes) {
  const size_t needed = hipify_matrix_copy_size(rows, columns, element), column = rows * element;
  hipStream_t stream;
  const hipsolverStatus_t status = hipsolverDnGetStream(handle, &stream);
  if (status != HIPSOLVER_STATUS_SUCCESS || !needed) return status;
  if (lda < rows || !work || bytes < needed) return HIPSOLVER_STATUS_INVALID_VALUE;
  return hipMemcpy2DAsync(work, column, a, lda * element, column, columns, hipMemcpyDeviceToDevice, stream)
             ? HIPSOLVER_STATUS_EXECUTION_FAILED
             : HIPSOLVER_STATUS_SUCCESS;
}

#define HIPIFY_SOLVER_REFINED(letter, Element)                                                                       \
  static inline hipsolverStatus_t hipify_solverDn##letter##gesv_bufferSize(                                          \
      hipsolverHandle_t handle, int n, int sides, Element* a, int lda, int* pivots, Element* b, int ldb,             \
      Element* x, int ldx, void* work, size_t* bytes) {                                                              \
    const hipsolverStatus_t status =                                                                                 \
        hipsolverDn##letter##letter##gesv_bufferSize(handle, n, sides, a, lda, pivots, b, ldb, x, ldx, work, bytes); \
    if (!status) *bytes += hipify_matrix_copy_size(n, n, sizeof *a);                                                 \
    return status;                                                                                                   \
  }                                                                                                                  \
  static inline hipsolverStatus_t hipify_solverDn##letter##gesv(                                                     \
      hipsolverHandle_t handle, int n, int sides, Element* a, int lda, int* pivots, Element* b, int ldb,             \
      Element* x, int ldx, void* work, size_t bytes, int* iterations, int* info) {                                   \
    const size_t copy = hipify_matrix_copy_size(n, n, sizeof *a);                                                    \
    const hipsolverStatus_t status = hipify_copy_matrix(handle, n, n, sizeof *a, a, lda, work, bytes);               \
    if (status) return status;                                                                                       \
    if (iterations) *iterations = 0;                                                                                 \
    return hipsolverDn##letter##letter##gesv(handle, n, sides, (Element*)work, n ? n : 1, pivots, b, ldb, x, ldx,    \
                                             (char*)work + copy, bytes - copy, iterations, info);                    \
  }                                                                                                                  \
  static inline hipsolverStatus_t hipify_solverDn##letter##gels_bufferSize(                                          \
      hipsolverHandle_t handle, int m, int n, int sides, Element* a, int lda, Element* b, int ldb, Element* x,       \
      int ldx, void* work, size_t* bytes) {                                                                          \
    const hipsolverStatus_t status =                                                                                 \
        hipsolverDn##letter##letter##gels_bufferSize(handle, m, n, sides, a, lda, b, ldb, x, ldx, work, bytes);      \
    if (!status) *bytes += hipify_matrix_copy_size(m, n, sizeof *a);                                                 \
    return status;                                                                                                   \
  }                                                                                                                  \
  static inline hipsolverStatus_t hipify_solverDn##letter##gels(                                                     \
      hipsolverHandle_t handle, int m, int n, int sides, Element* a, int lda, Element* b, int ldb, Element* x,       \
      int ldx, void* work, size_t bytes, int* iterations, int* info) {                                               \
    const size_t copy = hipify_matrix_copy_size(m, n, sizeof *a);                                                    \
    const hipsolverStatus_t status = hipify_copy_matrix(handle, m, n, sizeof *a, a, lda, work, bytes);               \
    if (status) return status;                                                                                       \
    if (iterations) *iterations = 0;                                                                                 \
    return hipsolverDn##letter##letter##gels(handle, m, n, sides, (Element*)work, m ? m : 1, b, ldb, x, ldx,         \
                                             (char*)work + copy, bytes - copy, iterations, info);                    \
  }
HIPIFY_SOLVER_REFINED(S, float)
HIPIFY_SOLVER_REFINED(D, double)
HIPIFY_SOLVER_REFINED(C, hipFloatComplex)
HIPIFY_SOLVER_REFINED(Z, hipDoubleComplex)
#undef HIPIFY_SOLVER_REFINED

#endif
