// cuSOLVER's generic calls for singular values.
#ifndef HIPIFY_HOST_API_SOLVER_SVD_H
#define HIPIFY_HOST_API_SOLVER_SVD_H

#include "solver_generic.h"

#define HIPIFY_SVD_IS_SUPPORTED                                                                        \
  (hipify_is_real_part(s_type, a_type) && u_type == a_type && v_type == a_type && compute == a_type && \
   hipify_fit_int(m, n, lda) && hipify_fit_int(ldu, ldv, 0))

static inline hipsolverStatus_t hipify_solverDnXgesvd_bufferSize(
    hipsolverHandle_t handle, void* params, signed char job_u, signed char job_v, int64_t m, int64_t n,
    hipDataType a_type, const void* a, int64_t lda, hipDataType s_type, const void* s, hipDataType u_type,
    const void* u, int64_t ldu, hipDataType v_type, const void* v, int64_t ldv, hipDataType compute, size_t* on_device,
    size_t* on_host) {
  int elements = 0;
  (void)params, (void)job_u, (void)job_v, (void)a, (void)s, (void)u, (void)v;
  if (!HIPIFY_SVD_IS_SUPPORTED) return HIPSOLVER_STATUS_NOT_SUPPORTED;
#define HIPIFY_TYPED(letter, Element, Real, kind) \
  hipsolverDn##letter##gesvd_bufferSize(handle, (int)m, (int)n, &elements)
  const hipsolverStatus_t status = HIPIFY_SOLVER_BY_TYPE(a_type, HIPIFY_TYPED);
#undef HIPIFY_TYPED
  return hipify_report_workspace(status, elements, a_type, on_device, on_host);
}

static inline hipsolverStatus_t hipify_solverDnXgesvd(
    hipsolverHandle_t handle, void* params, signed char job_u, signed char job_v, int64_t m, int64_t n,
    hipDataType a_type, void* a, int64_t lda, hipDataType s_type, void* s, hipDataType u_type, void* u, int64_t ldu,
    hipDataType v_type, void* v, int64_t ldv, hipDataType compute, void* work, size_t on_device, void* host_work,
    size_t on_host, int* info) {
  const int elements = hipify_workspace_elements(on_device, a_type);
  (void)params, (void)host_work, (void)on_host;
  if (!HIPIFY_SVD_IS_SUPPORTED) return HIPSOLVER_STATUS_NOT_SUPPORTED;
#define HIPIFY_TYPED(letter, Element, Real, kind)                                                                \
  hipsolverDn##letter##gesvd(handle, job_u, job_v, (int)m, (int)n, (Element*)a, (int)lda, (Real*)s, (Element*)u, \
      (int)ldu, (Element*)v, (int)ldv, (Element*)work, elements, NULL, info)
  const hipsolverStatus_t status = HIPIFY_SOLVER_BY_TYPE(a_type, HIPIFY_TYPED);
#undef HIPIFY_TYPED
  return status;
}

// The same factors by Jacobi's method, which never perturbs the matrix.
static inline hipsolverStatus_t hipify_solverDnXgesvdp_bufferSize(
    hipsolverHandle_t handle, void* params, hipsolverEigMode_t job, int is_economy, int64_t m, int64_t n,
    hipDataType a_type, const void* a, int64_t lda, hipDataType s_type, const void* s, hipDataType u_type,
    const void* u, int64_t ldu, hipDataType v_type, const void* v, int64_t ldv, hipDataType compute, size_t* on_device,
    size_t* on_host) {
  int elements = 0;
  (void)params;
  if (!HIPIFY_SVD_IS_SUPPORTED) return HIPSOLVER_STATUS_NOT_SUPPORTED;
  hipsolverGesvdjInfo_t jacobi;
  if (hipsolverDnCreateGesvdjInfo(&jacobi)) return HIPSOLVER_STATUS_ALLOC_FAILED;
#define HIPIFY_TYPED(letter, Element, Real, kind)                                                                  \
  hipsolverDn##letter##gesvdj_bufferSize(handle, job, is_economy, (int)m, (int)n, (Element*)a, (int)lda, (Real*)s, \
      (Element*)u, (int)ldu, (Element*)v, (int)ldv, &elements, jacobi)
  const hipsolverStatus_t status = HIPIFY_SOLVER_BY_TYPE(a_type, HIPIFY_TYPED);
#undef HIPIFY_TYPED
  (void)hipsolverDnDestroyGesvdjInfo(jacobi);
  return hipify_report_workspace(status, elements, a_type, on_device, on_host);
}

static inline hipsolverStatus_t hipify_solverDnXgesvdp(
    hipsolverHandle_t handle, void* params, hipsolverEigMode_t job, int is_economy, int64_t m, int64_t n,
    hipDataType a_type, void* a, int64_t lda, hipDataType s_type, void* s, hipDataType u_type, void* u, int64_t ldu,
    hipDataType v_type, void* v, int64_t ldv, hipDataType compute, void* work, size_t on_device, void* host_work,
    size_t on_host, int* info, double* perturbation) {
  const int elements = hipify_workspace_elements(on_device, a_type);
  (void)params, (void)host_work, (void)on_host;
  if (!HIPIFY_SVD_IS_SUPPORTED) return HIPSOLVER_STATUS_NOT_SUPPORTED;
  hipsolverGesvdjInfo_t jacobi;
  if (hipsolverDnCreateGesvdjInfo(&jacobi)) return HIPSOLVER_STATUS_ALLOC_FAILED;
#define HIPIFY_TYPED(letter, Element, Real, kind)                                                                    \
  hipsolverDn##letter##gesvdj(handle, job, is_economy, (int)m, (int)n, (Element*)a, (int)lda, (Real*)s, (Element*)u, \
      (int)ldu, (Element*)v, (int)ldv, (Element*)work, elements, info, jacobi)
  const hipsolverStatus_t status = HIPIFY_SOLVER_BY_TYPE(a_type, HIPIFY_TYPED);
#undef HIPIFY_TYPED
  (void)hipsolverDnDestroyGesvdjInfo(jacobi);
  if (perturbation) *perturbation = 0;
  return status;
}

#undef HIPIFY_SVD_IS_SUPPORTED

#endif
