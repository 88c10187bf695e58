// cuSOLVER's generic calls for the eigenvalues of symmetric and Hermitian matrices.
#ifndef HIPIFY_HOST_API_SOLVER_EIGEN_H
#define HIPIFY_HOST_API_SOLVER_EIGEN_H

#include "solver_generic.h"

static inline int hipify_eigen_supports(hipDataType a_type, hipDataType w_type, hipDataType compute, int64_t n,
                                        int64_t lda) {
  return hipify_is_real_part(w_type, a_type) && compute == a_type && hipify_fit_int(n, lda, 0);
}

// A bound of the range of values. Other ranges need none.
#define HIPIFY_BOUND(Real, bound) (range == HIPSOLVER_EIG_RANGE_V && (bound) ? *(const Real*)(bound) : 0)

static inline hipsolverStatus_t hipify_solverDnXsyevd_bufferSize(
    hipsolverHandle_t handle, void* params, hipsolverEigMode_t job, hipblasFillMode_t fill, int64_t n,
    hipDataType a_type, const void* a, int64_t lda, hipDataType w_type, const void* w, hipDataType compute,
    size_t* on_device, size_t* on_host) {
  int elements = 0;
  (void)params;
  if (!hipify_eigen_supports(a_type, w_type, compute, n, lda)) return HIPSOLVER_STATUS_NOT_SUPPORTED;
#define HIPIFY_TYPED(letter, Element, Real, kind) \
  hipsolverDn##letter##kind##evd_bufferSize(handle, job, fill, (int)n, (Element*)a, (int)lda, (Real*)w, &elements)
  const hipsolverStatus_t status = HIPIFY_SOLVER_BY_TYPE(a_type, HIPIFY_TYPED);
#undef HIPIFY_TYPED
  return hipify_report_workspace(status, elements, a_type, on_device, on_host);
}

static inline hipsolverStatus_t hipify_solverDnXsyevd(
    hipsolverHandle_t handle, void* params, hipsolverEigMode_t job, hipblasFillMode_t fill, int64_t n,
    hipDataType a_type, void* a, int64_t lda, hipDataType w_type, void* w, hipDataType compute, void* work,
    size_t on_device, void* host_work, size_t on_host, int* info) {
  const int elements = hipify_workspace_elements(on_device, a_type);
  (void)params, (void)host_work, (void)on_host;
  if (!hipify_eigen_supports(a_type, w_type, compute, n, lda)) return HIPSOLVER_STATUS_NOT_SUPPORTED;
#define HIPIFY_TYPED(letter, Element, Real, kind)                                                            \
  hipsolverDn##letter##kind##evd(handle, job, fill, (int)n, (Element*)a, (int)lda, (Real*)w, (Element*)work, \
      elements, info)
  const hipsolverStatus_t status = HIPIFY_SOLVER_BY_TYPE(a_type, HIPIFY_TYPED);
#undef HIPIFY_TYPED
  return status;
}

static inline hipsolverStatus_t hipify_solverDnXsyevdx_bufferSize(
    hipsolverHandle_t handle, void* params, hipsolverEigMode_t job, hipsolverEigRange_t range, hipblasFillMode_t fill,
    int64_t n, hipDataType a_type, const void* a, int64_t lda, void* low, void* high, int64_t first, int64_t last,
    int64_t* found, hipDataType w_type, const void* w, hipDataType compute, size_t* on_device, size_t* on_host) {
  int elements = 0;
  (void)params, (void)found;
  if (!hipify_eigen_supports(a_type, w_type, compute, n, lda)) return HIPSOLVER_STATUS_NOT_SUPPORTED;
  int count = 0;
#define HIPIFY_TYPED(letter, Element, Real, kind)                                                     \
  hipsolverDn##letter##kind##evdx_bufferSize(handle, job, range, fill, (int)n, (Element*)a, (int)lda, \
      HIPIFY_BOUND(Real, low), HIPIFY_BOUND(Real, high), (int)first, (int)last, &count, (Real*)w, &elements)
  const hipsolverStatus_t status = HIPIFY_SOLVER_BY_TYPE(a_type, HIPIFY_TYPED);
#undef HIPIFY_TYPED
  return hipify_report_workspace(status, elements, a_type, on_device, on_host);
}

static inline hipsolverStatus_t hipify_solverDnXsyevdx(
    hipsolverHandle_t handle, void* params, hipsolverEigMode_t job, hipsolverEigRange_t range, hipblasFillMode_t fill,
    int64_t n, hipDataType a_type, void* a, int64_t lda, void* low, void* high, int64_t first, int64_t last,
    int64_t* found, hipDataType w_type, void* w, hipDataType compute, void* work, size_t on_device, void* host_work,
    size_t on_host, int* info) {
  const int elements = hipify_workspace_elements(on_device, a_type);
  (void)params, (void)host_work, (void)on_host;
  if (!hipify_eigen_supports(a_type, w_type, compute, n, lda)) return HIPSOLVER_STATUS_NOT_SUPPORTED;
  int count = 0;
#define HIPIFY_TYPED(letter, Element, Real, kind)                                                                   \
  hipsolverDn##letter##kind##evdx(handle, job, range, fill, (int)n, (Element*)a, (int)lda, HIPIFY_BOUND(Real, low), \
      HIPIFY_BOUND(Real, high), (int)first, (int)last, &count, (Real*)w, (Element*)work, elements, info)
  const hipsolverStatus_t status = HIPIFY_SOLVER_BY_TYPE(a_type, HIPIFY_TYPED);
#undef HIPIFY_TYPED
  if (found) *found = count;
  return status;
}

static inline hipsolverStatus_t hipify_solverDnXsygvd_bufferSize(
    hipsolverHandle_t handle, void* params, hipsolverEigType_t problem, hipsolverEigMode_t job, hipblasFillMode_t fill,
    int64_t n, hipDataType a_type, const void* a, int64_t lda, hipDataType b_type, const void* b, int64_t ldb,
    hipDataType w_type, const void* w, hipDataType compute, size_t* on_device, size_t* on_host) {
  int elements = 0;
  (void)params;
  if (!hipify_eigen_supports(a_type, w_type, compute, n, lda) || b_type != a_type || ldb != (int)ldb) {
    return HIPSOLVER_STATUS_NOT_SUPPORTED;
  }
#define HIPIFY_TYPED(letter, Element, Real, kind)                                                                   \
  hipsolverDn##letter##kind##gvd_bufferSize(handle, problem, job, fill, (int)n, (Element*)a, (int)lda, (Element*)b, \
      (int)ldb, (Real*)w, &elements)
  const hipsolverStatus_t status = HIPIFY_SOLVER_BY_TYPE(a_type, HIPIFY_TYPED);
#undef HIPIFY_TYPED
  return hipify_report_workspace(status, elements, a_type, on_device, on_host);
}

static inline hipsolverStatus_t hipify_solverDnXsygvd(
    hipsolverHandle_t handle, void* params, hipsolverEigType_t problem, hipsolverEigMode_t job, hipblasFillMode_t fill,
    int64_t n, hipDataType a_type, void* a, int64_t lda, hipDataType b_type, void* b, int64_t ldb, hipDataType w_type,
    void* w, hipDataType compute, void* work, size_t on_device, void* host_work, size_t on_host, int* info) {
  const int elements = hipify_workspace_elements(on_device, a_type);
  (void)params, (void)host_work, (void)on_host;
  if (!hipify_eigen_supports(a_type, w_type, compute, n, lda) || b_type != a_type || ldb != (int)ldb) {
    return HIPSOLVER_STATUS_NOT_SUPPORTED;
  }
#define HIPIFY_TYPED(letter, Element, Real, kind)                                                                  \
  hipsolverDn##letter##kind##gvd(handle, problem, job, fill, (int)n, (Element*)a, (int)lda, (Element*)b, (int)ldb, \
      (Real*)w, (Element*)work, elements, info)
  const hipsolverStatus_t status = HIPIFY_SOLVER_BY_TYPE(a_type, HIPIFY_TYPED);
#undef HIPIFY_TYPED
  return status;
}

// hipSOLVER's batched solver is Jacobi's. By default it runs to the machine's precision and sorts the values.
static inline hipsolverStatus_t hipify_solverDnXsyevBatched_bufferSize(
    hipsolverHandle_t handle, void* params, hipsolverEigMode_t job, hipblasFillMode_t fill, int64_t n,
    hipDataType a_type, const void* a, int64_t lda, hipDataType w_type, const void* w, hipDataType compute,
    size_t* on_device, size_t* on_host, int64_t batch) {
  int elements = 0;
  (void)params;
  if (!hipify_eigen_supports(a_type, w_type, compute, n, lda) || batch != (int)batch) {
    return HIPSOLVER_STATUS_NOT_SUPPORTED;
  }
  hipsolverSyevjInfo_t jacobi;
  if (hipsolverDnCreateSyevjInfo(&jacobi)) return HIPSOLVER_STATUS_ALLOC_FAILED;
#define HIPIFY_TYPED(letter, Element, Real, kind)                                                              \
  hipsolverDn##letter##kind##evjBatched_bufferSize(handle, job, fill, (int)n, (Element*)a, (int)lda, (Real*)w, \
      &elements, jacobi, (int)batch)
  const hipsolverStatus_t status = HIPIFY_SOLVER_BY_TYPE(a_type, HIPIFY_TYPED);
#undef HIPIFY_TYPED
  (void)hipsolverDnDestroySyevjInfo(jacobi);
  return hipify_report_workspace(status, elements, a_type, on_device, on_host);
}

static inline hipsolverStatus_t hipify_solverDnXsyevBatched(
    hipsolverHandle_t handle, void* params, hipsolverEigMode_t job, hipblasFillMode_t fill, int64_t n,
    hipDataType a_type, void* a, int64_t lda, hipDataType w_type, void* w, hipDataType compute, void* work,
    size_t on_device, void* host_work, size_t on_host, int* info, int64_t batch) {
  const int elements = hipify_workspace_elements(on_device, a_type);
  (void)params, (void)host_work, (void)on_host;
  if (!hipify_eigen_supports(a_type, w_type, compute, n, lda) || batch != (int)batch) {
    return HIPSOLVER_STATUS_NOT_SUPPORTED;
  }
  hipsolverSyevjInfo_t jacobi;
  if (hipsolverDnCreateSyevjInfo(&jacobi)) return HIPSOLVER_STATUS_ALLOC_FAILED;
#define HIPIFY_TYPED(letter, Element, Real, kind)                                                                   \
  hipsolverDn##letter##kind##evjBatched(handle, job, fill, (int)n, (Element*)a, (int)lda, (Real*)w, (Element*)work, \
      elements, info, jacobi, (int)batch)
  const hipsolverStatus_t status = HIPIFY_SOLVER_BY_TYPE(a_type, HIPIFY_TYPED);
#undef HIPIFY_TYPED
  (void)hipsolverDnDestroySyevjInfo(jacobi);
  return status;
}

#undef HIPIFY_BOUND

#endif
