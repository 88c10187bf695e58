// Makes each handle of the libraries a type of its own, for a project that overloads on them. ROCm's are all `void*`.
//
// The libraries' functions have C's linkage, so nothing changes but the type. Each macro below serves once, in
// ROCm's `typedef void* name;`.
#ifndef HIPIFY_HANDLES_H
#define HIPIFY_HANDLES_H

#include "toolkit.h"

#define HIPIFY_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define HIPIFY_DISTINCT(name) \
  hipify_untyped_##name; \
  typedef struct hipify_opaque_##name* name HIPIFY_PRAGMA(pop_macro(#name))

#if __has_include(<hipblas/hipblas.h>)
#pragma push_macro("hipblasHandle_t")
#define hipblasHandle_t HIPIFY_DISTINCT(hipblasHandle_t)
#include "host_api/blas.h"
#undef hipblasHandle_t
#endif

#if __has_include(<hipsparse/hipsparse.h>)
#pragma push_macro("hipsparseDnMatDescr_t")
#define hipsparseDnMatDescr_t HIPIFY_DISTINCT(hipsparseDnMatDescr_t)
#pragma push_macro("hipsparseDnVecDescr_t")
#define hipsparseDnVecDescr_t HIPIFY_DISTINCT(hipsparseDnVecDescr_t)
#pragma push_macro("hipsparseHandle_t")
#define hipsparseHandle_t HIPIFY_DISTINCT(hipsparseHandle_t)
#pragma push_macro("hipsparseMatDescr_t")
#define hipsparseMatDescr_t HIPIFY_DISTINCT(hipsparseMatDescr_t)
#pragma push_macro("hipsparseSpVecDescr_t")
#define hipsparseSpVecDescr_t HIPIFY_DISTINCT(hipsparseSpVecDescr_t)
#if HIP_VERSION_MAJOR < 7
#pragma push_macro("hipsparseSpMatDescr_t")
#define hipsparseSpMatDescr_t HIPIFY_DISTINCT(hipsparseSpMatDescr_t)
#endif
#include <hipsparse/hipsparse.h>
#undef hipsparseSpMatDescr_t
#undef hipsparseDnMatDescr_t
#undef hipsparseDnVecDescr_t
#undef hipsparseHandle_t
#undef hipsparseMatDescr_t
#undef hipsparseSpVecDescr_t
#endif

#if __has_include(<hipsolver/hipsolver.h>)
#pragma push_macro("hipsolverDnParams_t")
#define hipsolverDnParams_t HIPIFY_DISTINCT(hipsolverDnParams_t)
#pragma push_macro("hipsolverGesvdjInfo_t")
#define hipsolverGesvdjInfo_t HIPIFY_DISTINCT(hipsolverGesvdjInfo_t)
#pragma push_macro("hipsolverHandle_t")
#define hipsolverHandle_t HIPIFY_DISTINCT(hipsolverHandle_t)
#pragma push_macro("hipsolverRfHandle_t")
#define hipsolverRfHandle_t HIPIFY_DISTINCT(hipsolverRfHandle_t)
#pragma push_macro("hipsolverSpHandle_t")
#define hipsolverSpHandle_t HIPIFY_DISTINCT(hipsolverSpHandle_t)
#pragma push_macro("hipsolverSyevjInfo_t")
#define hipsolverSyevjInfo_t HIPIFY_DISTINCT(hipsolverSyevjInfo_t)
#pragma push_macro("hipsparseMatDescr_t")
#define hipsparseMatDescr_t HIPIFY_DISTINCT(hipsparseMatDescr_t)
#include <hipsolver/hipsolver.h>
#undef hipsolverDnParams_t
#undef hipsolverGesvdjInfo_t
#undef hipsolverHandle_t
#undef hipsolverRfHandle_t
#undef hipsolverSpHandle_t
#undef hipsolverSyevjInfo_t
#undef hipsparseMatDescr_t
#endif

#undef HIPIFY_DISTINCT
#undef HIPIFY_PRAGMA

#endif
