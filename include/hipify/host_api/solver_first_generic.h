// The generic calls of cuSOLVER 11.0, which have no workspace on the host. hipSOLVER needs none there.
#ifndef HIPIFY_HOST_API_SOLVER_FIRST_GENERIC_H
#define HIPIFY_HOST_API_SOLVER_FIRST_GENERIC_H

#include "solver_eigen.h"
#include "solver_svd.h"

static inline hipsolverStatus_t hipify_solverDnSyevd_bufferSize(
    hipsolverHandle_t handle, void* params, hipsolverEigMode_t job, hipblasFillMode_t fill, int64_t n,
    hipDataType a_type, const void* a, int64_t lda, hipDataType w_type, const void* w, hipDataType compute,
    size_t* bytes) {
  size_t on_host;
  return hipify_solverDnXsyevd_bufferSize(handle, params, job, fill, n, a_type, a, lda, w_type, w, compute, bytes,
      &on_host);
}

static inline hipsolverStatus_t hipify_solverDnSyevd(
    hipsolverHandle_t handle, void* params, hipsolverEigMode_t job, hipblasFillMode_t fill, int64_t n,
    hipDataType a_type, void* a, int64_t lda, hipDataType w_type, void* w, hipDataType compute, void* work,
    size_t bytes, int* info) {
  return hipify_solverDnXsyevd(handle, params, job, fill, n, a_type, a, lda, w_type, w, compute, work, bytes, NULL, 0,
      info);
}

static inline hipsolverStatus_t hipify_solverDnSyevdx_bufferSize(
    hipsolverHandle_t handle, void* params, hipsolverEigMode_t job, hipsolverEigRange_t range, hipblasFillMode_t fill,
    int64_t n, hipDataType a_type, const void* a, int64_t lda, void* low, void* high, int64_t first, int64_t last,
    int64_t* found, hipDataType w_type, const void* w, hipDataType compute, size_t* bytes) {
  size_t on_host;
  return hipify_solverDnXsyevdx_bufferSize(handle, params, job, range, fill, n, a_type, a, lda, low, high, first, last,
      found, w_type, w, compute, bytes, &on_host);
}

static inline hipsolverStatus_t hipify_solverDnSyevdx(
    hipsolverHandle_t handle, void* params, hipsolverEigMode_t job, hipsolverEigRange_t range, hipblasFillMode_t fill,
    int64_t n, hipDataType a_type, void* a, int64_t lda, void* low, void* high, int64_t first, int64_t last,
    int64_t* found, hipDataType w_type, void* w, hipDataType compute, void* work, size_t bytes, int* info) {
  return hipify_solverDnXsyevdx(handle, params, job, range, fill, n, a_type, a, lda, low, high, first, last, found,
      w_type, w, compute, work, bytes, NULL, 0, info);
}

static inline hipsolverStatus_t hipify_solverDnGesvd_bufferSize(
    hipsolverHandle_t handle, void* params, signed char job_u, signed char job_v, int64_t m, int64_t n,
    hipDataType a_type, const void* a, int64_t lda, hipDataType s_type, const void* s, hipDataType u_type,
    const void* u, int64_t ldu, hipDataType v_type, const void* v, int64_t ldv, hipDataType compute, size_t* bytes) {
  size_t on_host;
  return hipify_solverDnXgesvd_bufferSize(handle, params, job_u, job_v, m, n, a_type, a, lda, s_type, s, u_type, u, ldu,
      v_type, v, ldv, compute, bytes, &on_host);
}

static inline hipsolverStatus_t hipify_solverDnGesvd(
    hipsolverHandle_t handle, void* params, signed char job_u, signed char job_v, int64_t m, int64_t n,
    hipDataType a_type, void* a, int64_t lda, hipDataType s_type, void* s, hipDataType u_type, void* u, int64_t ldu,
    hipDataType v_type, void* v, int64_t ldv, hipDataType compute, void* work, size_t bytes, int* info) {
  return hipify_solverDnXgesvd(handle, params, job_u, job_v, m, n, a_type, a, lda, s_type, s, u_type, u, ldu, v_type, v,
      ldv, compute, work, bytes, NULL, 0, info);
}

#if HIPIFY_ROCM_AT_LEAST(6, 3)
static inline hipsolverStatus_t hipify_solverDnGetrf_bufferSize(
    hipsolverHandle_t handle, void* params, int64_t m, int64_t n, hipDataType a_type, const void* a, int64_t lda,
    hipDataType compute, size_t* bytes) {
  size_t on_host;
  return hipsolverDnXgetrf_bufferSize(handle, (hipsolverDnParams_t)params, m, n, a_type, a, lda, compute, bytes, &on_host);
}

static inline hipsolverStatus_t hipify_solverDnGetrf(
    hipsolverHandle_t handle, void* params, int64_t m, int64_t n, hipDataType a_type, void* a, int64_t lda,
    int64_t* pivots, hipDataType compute, void* work, size_t bytes, int* info) {
  return hipsolverDnXgetrf(handle, (hipsolverDnParams_t)params, m, n, a_type, a, lda, pivots, compute, work, bytes, NULL, 0, info);
}

static inline hipsolverStatus_t hipify_solverDnPotrf_bufferSize(
    hipsolverHandle_t handle, void* params, hipblasFillMode_t fill, int64_t n, hipDataType a_type, const void* a,
    int64_t lda, hipDataType compute, size_t* bytes) {
  size_t on_host;
  return hipsolverDnXpotrf_bufferSize(handle, (hipsolverDnParams_t)params, fill, n, a_type, a, lda, compute, bytes, &on_host);
}

static inline hipsolverStatus_t hipify_solverDnPotrf(
    hipsolverHandle_t handle, void* params, hipblasFillMode_t fill, int64_t n, hipDataType a_type, void* a, int64_t lda,
    hipDataType compute, void* work, size_t bytes, int* info) {
  return hipsolverDnXpotrf(handle, (hipsolverDnParams_t)params, fill, n, a_type, a, lda, compute, work, bytes, NULL, 0, info);
}

static inline hipsolverStatus_t hipify_solverDnGeqrf_bufferSize(
    hipsolverHandle_t handle, void* params, int64_t m, int64_t n, hipDataType a_type, const void* a, int64_t lda,
    hipDataType tau_type, const void* tau, hipDataType compute, size_t* bytes) {
  size_t on_host;
  return hipsolverDnXgeqrf_bufferSize(handle, (hipsolverDnParams_t)params, m, n, a_type, a, lda, tau_type, tau, compute, bytes, &on_host);
}

static inline hipsolverStatus_t hipify_solverDnGeqrf(
    hipsolverHandle_t handle, void* params, int64_t m, int64_t n, hipDataType a_type, void* a, int64_t lda,
    hipDataType tau_type, void* tau, hipDataType compute, void* work, size_t bytes, int* info) {
  return hipsolverDnXgeqrf(handle, (hipsolverDnParams_t)params, m, n, a_type, a, lda, tau_type, tau, compute, work, bytes, NULL, 0, info);
}
#endif

#endif
