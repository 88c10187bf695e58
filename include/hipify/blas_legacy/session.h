// What the legacy API of cublas.h keeps out of sight: a handle for each device, and the last error.
// These functions keep their names, which code that includes cublas_v2.h may use for functions of its own.
#ifndef HIPIFY_BLAS_LEGACY_SESSION_H
#define HIPIFY_BLAS_LEGACY_SESSION_H

#include "../host_api/blas.h"

#define HIPIFY_BLAS_MOST_DEVICES 256

HIPIFY_PROCESS_WIDE hipblasHandle_t hipify_blas_handles[HIPIFY_BLAS_MOST_DEVICES];
HIPIFY_PROCESS_WIDE int hipify_blas_last_error;

static inline hipblasHandle_t* hipify_blas_place_of_handle(void) {
  int device;
  if (hipGetDevice(&device) != hipSuccess || device >= HIPIFY_BLAS_MOST_DEVICES) return NULL;
  return &hipify_blas_handles[device];
}

// Made at its first use, since many programs never call cublasInit. hipBLAS answers a null one with an error.
static inline hipblasHandle_t hipify_blas_current_handle(void) {
  hipblasHandle_t* place = hipify_blas_place_of_handle();
  hipblasHandle_t known = place ? __atomic_load_n(place, __ATOMIC_ACQUIRE) : NULL, made;
  if (known || !place || hipblasCreate(&made) != HIPBLAS_STATUS_SUCCESS) return known;
  if (__atomic_compare_exchange_n(place, &known, made, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) return made;
  (void)hipblasDestroy(made);
  return known;
}

static inline void hipify_blas_keep_error(hipblasStatus_t status) {
  if (status == HIPBLAS_STATUS_INVALID_ENUM) status = HIPBLAS_STATUS_INVALID_VALUE;
  if (status != HIPBLAS_STATUS_SUCCESS) __atomic_store_n(&hipify_blas_last_error, (int)status, __ATOMIC_RELAXED);
}

static inline hipblasStatus_t cublasGetError(void) {
  return (hipblasStatus_t)__atomic_exchange_n(&hipify_blas_last_error, 0, __ATOMIC_RELAXED);
}

static inline hipblasStatus_t cublasInit(void) {
  return hipify_blas_current_handle() ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_NOT_INITIALIZED;
}

static inline hipblasStatus_t cublasShutdown(void) {
  hipblasHandle_t* place = hipify_blas_place_of_handle();
  hipblasHandle_t handle = place ? __atomic_exchange_n(place, (hipblasHandle_t)NULL, __ATOMIC_ACQ_REL) : NULL;
  return handle ? hipblasDestroy(handle) : HIPBLAS_STATUS_SUCCESS;
}

static inline hipblasStatus_t cublasSetKernelStream(hipStream_t stream) {
  return hipblasSetStream(hipify_blas_current_handle(), stream);
}

static inline hipblasStatus_t cublasAlloc(int count, int element_bytes, void** memory) {
  if (count <= 0 || element_bytes <= 0) return HIPBLAS_STATUS_INVALID_VALUE;
  const hipError_t status = hipMalloc(memory, (size_t)count * (size_t)element_bytes);
  return status == hipSuccess ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_ALLOC_FAILED;
}

static inline hipblasStatus_t cublasFree(void* memory) {
  return hipFree(memory) == hipSuccess ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_INTERNAL_ERROR;
}

#endif
