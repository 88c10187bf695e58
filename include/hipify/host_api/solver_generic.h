// What cuSOLVER's generic calls share. They take 64-bit sizes and name their data types, and here they go to
// hipSOLVER's typed calls. Sizes must fit an int, and all arrays must have one precision.
#ifndef HIPIFY_HOST_API_SOLVER_GENERIC_H
#define HIPIFY_HOST_API_SOLVER_GENERIC_H

#include "solver.h"

#include <limits.h>

// Evaluates CALL(letter, Element, Real, sy or he) for a matrix's type.
#define HIPIFY_SOLVER_BY_TYPE(type, CALL)                        \
  ((type) == HIP_R_32F   ? CALL(S, float, float, sy)             \
   : (type) == HIP_R_64F ? CALL(D, double, double, sy)           \
   : (type) == HIP_C_32F ? CALL(C, hipFloatComplex, float, he)   \
   : (type) == HIP_C_64F ? CALL(Z, hipDoubleComplex, double, he) \
                         : HIPSOLVER_STATUS_NOT_SUPPORTED)

static inline size_t hipify_element_size(hipDataType type) {
  return type == HIP_R_32F ? 4 : type == HIP_C_64F ? 16 : 8;
}

static inline int hipify_is_real_part(hipDataType real, hipDataType type) {
  return real == (type == HIP_C_32F ? HIP_R_32F : type == HIP_C_64F ? HIP_R_64F : type);
}

// A negative size fits too, so that hipSOLVER can call it invalid.
static inline int hipify_fit_int(int64_t a, int64_t b, int64_t c) { return a == (int)a && b == (int)b && c == (int)c; }

// hipSOLVER counts a workspace in elements, and needs none on the host.
static inline hipsolverStatus_t hipify_report_workspace(hipsolverStatus_t status, int elements, hipDataType type,
                                                        size_t* on_device, size_t* on_host) {
  if (status != HIPSOLVER_STATUS_SUCCESS) return status;
  if (!on_device || !on_host) return HIPSOLVER_STATUS_INVALID_VALUE;
  *on_device = (size_t)elements * hipify_element_size(type), *on_host = 0;
  return status;
}

static inline int hipify_workspace_elements(size_t bytes, hipDataType type) {
  const size_t elements = bytes / hipify_element_size(type);
  return elements < INT_MAX ? (int)elements : INT_MAX;
}

#endif
