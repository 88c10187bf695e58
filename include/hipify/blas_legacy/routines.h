// The routines of cublas.h over hipBLAS. In C++ each is an overload of hipBLAS's function; for C see c_names.h.
#ifndef HIPIFY_BLAS_LEGACY_ROUTINES_H
#define HIPIFY_BLAS_LEGACY_ROUTINES_H

#include "../host_api/blas_calls.h"
#include "session.h"

// Any other letter gives a number that hipBLAS refuses.
#define HIPIFY_BLAS_OPTION(name, Type, first, if_first, second, if_second, otherwise)       \
  static inline Type hipify_blas_##name(char letter) {                                      \
    const int capital = letter & ~0x20;                                                     \
    return capital == first ? if_first : capital == second ? if_second : (Type)(otherwise); \
  }
HIPIFY_BLAS_OPTION(op, hipblasOperation_t, 'N', HIPBLAS_OP_N, 'T', HIPBLAS_OP_T, capital == 'C' ? (int)HIPBLAS_OP_C : 0)
HIPIFY_BLAS_OPTION(fill, hipblasFillMode_t, 'U', HIPBLAS_FILL_MODE_UPPER, 'L', HIPBLAS_FILL_MODE_LOWER, 0)
HIPIFY_BLAS_OPTION(diagonal, hipblasDiagType_t, 'U', HIPBLAS_DIAG_UNIT, 'N', HIPBLAS_DIAG_NON_UNIT, 0)
HIPIFY_BLAS_OPTION(side, hipblasSideMode_t, 'L', HIPBLAS_SIDE_LEFT, 'R', HIPBLAS_SIDE_RIGHT, 0)
#undef HIPIFY_BLAS_OPTION

#ifdef __cplusplus
#define HIPIFY_BLAS_DECLARE(Result, function) static inline Result function
#else
// The first function keeps hipBLAS's own within reach once its name is a macro.
#define HIPIFY_BLAS_DECLARE(Result, function)                                                  \
  static inline __typeof__(function)* hipify_with_handle_##function(void) { return function; } \
  static inline Result hipify_legacy_##function
#endif

#define HIPIFY_BLAS_ROUTINE(name, parameters, ...)                           \
  HIPIFY_BLAS_DECLARE(void, name) parameters {                               \
    hipify_blas_keep_error(name(hipify_blas_current_handle(), __VA_ARGS__)); \
  }

// After a failure the result is zero.
#define HIPIFY_BLAS_FUNCTION(Result, name, parameters, ...)                           \
  HIPIFY_BLAS_DECLARE(Result, name) parameters {                                      \
    Result result;                                                                    \
    memset((void*)&result, 0, sizeof result);                                         \
    hipify_blas_keep_error(name(hipify_blas_current_handle(), __VA_ARGS__, &result)); \
    return result;                                                                    \
  }

// From here on, T is the type of the elements, S that of a scalar, and R the real type that goes with T.
#define HIPIFY_BLAS_REDUCTION(Result, name, T) HIPIFY_BLAS_FUNCTION(Result, name, (int n, const T* x, int incx), n, x, incx)

#define HIPIFY_BLAS_DOT(name, T) \
  HIPIFY_BLAS_FUNCTION(T, name, (int n, const T* x, int incx, const T* y, int incy), n, x, incx, y, incy)

#define HIPIFY_BLAS_SCALING(name, T, S) HIPIFY_BLAS_ROUTINE(name, (int n, S alpha, T* x, int incx), n, &alpha, x, incx)

#define HIPIFY_BLAS_ROTATION(name, T, R, S) \
  HIPIFY_BLAS_ROUTINE(name, (int n, T* x, int incx, T* y, int incy, R c, S s), n, x, incx, y, incy, &c, &s)

#define HIPIFY_BLAS_OUTER_PRODUCT(name, T)                                                                      \
  HIPIFY_BLAS_ROUTINE(name, (int m, int n, T alpha, const T* x, int incx, const T* y, int incy, T* a, int lda), \
                 m, n, &alpha, x, incx, y, incy, a, lda)

#define HIPIFY_BLAS_TRIANGLE hipify_blas_fill(fill), hipify_blas_op(op), hipify_blas_diagonal(diagonal)

// `what` is mv for a product and sv for a solution.
#define HIPIFY_BLAS_TRIANGLE_AND_VECTOR(P, what, T)                                                                        \
  HIPIFY_BLAS_ROUTINE(P##tr##what, (char fill, char op, char diagonal, int n, const T* a, int lda, T* x, int incx),        \
                 HIPIFY_BLAS_TRIANGLE, n, a, lda, x, incx)                                                                 \
  HIPIFY_BLAS_ROUTINE(P##tb##what, (char fill, char op, char diagonal, int n, int k, const T* a, int lda, T* x, int incx), \
                 HIPIFY_BLAS_TRIANGLE, n, k, a, lda, x, incx)                                                              \
  HIPIFY_BLAS_ROUTINE(P##tp##what, (char fill, char op, char diagonal, int n, const T* a, T* x, int incx),                 \
                 HIPIFY_BLAS_TRIANGLE, n, a, x, incx)

// For symmetric or Hermitian matrices: the three words are those for full, banded and packed storage.
#define HIPIFY_BLAS_SYMMETRIC_AND_VECTOR(P, full, band, packed, T, R)                                                       \
  HIPIFY_BLAS_ROUTINE(P##full##mv,                                                                                          \
                 (char fill, int n, T alpha, const T* a, int lda, const T* x, int incx, T beta, T* y, int incy),            \
                 hipify_blas_fill(fill), n, &alpha, a, lda, x, incx, &beta, y, incy)                                        \
  HIPIFY_BLAS_ROUTINE(P##band##mv,                                                                                          \
                 (char fill, int n, int k, T alpha, const T* a, int lda, const T* x, int incx, T beta, T* y,                \
                  int incy),                                                                                                \
                 hipify_blas_fill(fill), n, k, &alpha, a, lda, x, incx, &beta, y, incy)                                     \
  HIPIFY_BLAS_ROUTINE(P##packed##mv, (char fill, int n, T alpha, const T* a, const T* x, int incx, T beta, T* y, int incy), \
                 hipify_blas_fill(fill), n, &alpha, a, x, incx, &beta, y, incy)                                             \
  HIPIFY_BLAS_ROUTINE(P##full##r, (char fill, int n, R alpha, const T* x, int incx, T* a, int lda),                         \
                 hipify_blas_fill(fill), n, &alpha, x, incx, a, lda)                                                        \
  HIPIFY_BLAS_ROUTINE(P##packed##r, (char fill, int n, R alpha, const T* x, int incx, T* a), hipify_blas_fill(fill), n,     \
                 &alpha, x, incx, a)                                                                                        \
  HIPIFY_BLAS_ROUTINE(P##full##r2, (char fill, int n, T alpha, const T* x, int incx, const T* y, int incy, T* a, int lda),  \
                 hipify_blas_fill(fill), n, &alpha, x, incx, y, incy, a, lda)                                               \
  HIPIFY_BLAS_ROUTINE(P##packed##r2, (char fill, int n, T alpha, const T* x, int incx, const T* y, int incy, T* a),         \
                 hipify_blas_fill(fill), n, &alpha, x, incx, y, incy, a)

#define HIPIFY_BLAS_SYMMETRIC_AND_MATRIX(P, full, T, S)                                                                     \
  HIPIFY_BLAS_ROUTINE(P##full##mm,                                                                                          \
                 (char side, char fill, int m, int n, T alpha, const T* a, int lda, const T* b, int ldb, T beta,            \
                  T* c, int ldc),                                                                                           \
                 hipify_blas_side(side), hipify_blas_fill(fill), m, n, &alpha, a, lda, b, ldb, &beta, c, ldc)               \
  HIPIFY_BLAS_ROUTINE(P##full##rk, (char fill, char op, int n, int k, S alpha, const T* a, int lda, S beta, T* c, int ldc), \
                 hipify_blas_fill(fill), hipify_blas_op(op), n, k, &alpha, a, lda, &beta, c, ldc)                           \
  HIPIFY_BLAS_ROUTINE(P##full##r2k,                                                                                         \
                 (char fill, char op, int n, int k, T alpha, const T* a, int lda, const T* b, int ldb, S beta, T* c,        \
                  int ldc),                                                                                                 \
                 hipify_blas_fill(fill), hipify_blas_op(op), n, k, &alpha, a, lda, b, ldb, &beta, c, ldc)

// P begins most names of a precision, `index` those with an index for a result, and `to_real` those with a real one.
#define HIPIFY_BLAS_FOR_ALL(P, index, to_real, T, R)                                                                  \
  HIPIFY_BLAS_REDUCTION(R, to_real##nrm2, T)                                                                          \
  HIPIFY_BLAS_REDUCTION(R, to_real##asum, T)                                                                          \
  HIPIFY_BLAS_REDUCTION(int, index##amax, T)                                                                          \
  HIPIFY_BLAS_REDUCTION(int, index##amin, T)                                                                          \
  HIPIFY_BLAS_SCALING(P##scal, T, T)                                                                                  \
  HIPIFY_BLAS_ROTATION(P##rot, T, R, T)                                                                               \
  HIPIFY_BLAS_ROUTINE(P##axpy, (int n, T alpha, const T* x, int incx, T* y, int incy), n, &alpha, x, incx, y, incy)   \
  HIPIFY_BLAS_ROUTINE(P##copy, (int n, const T* x, int incx, T* y, int incy), n, x, incx, y, incy)                    \
  HIPIFY_BLAS_ROUTINE(P##swap, (int n, T* x, int incx, T* y, int incy), n, x, incx, y, incy)                          \
  HIPIFY_BLAS_ROUTINE(P##gemv,                                                                                        \
                 (char op, int m, int n, T alpha, const T* a, int lda, const T* x, int incx, T beta, T* y, int incy), \
                 hipify_blas_op(op), m, n, &alpha, a, lda, x, incx, &beta, y, incy)                                   \
  HIPIFY_BLAS_ROUTINE(P##gbmv,                                                                                        \
                 (char op, int m, int n, int below, int above, T alpha, const T* a, int lda, const T* x, int incx,    \
                  T beta, T* y, int incy),                                                                            \
                 hipify_blas_op(op), m, n, below, above, &alpha, a, lda, x, incx, &beta, y, incy)                     \
  HIPIFY_BLAS_TRIANGLE_AND_VECTOR(P, mv, T)                                                                           \
  HIPIFY_BLAS_TRIANGLE_AND_VECTOR(P, sv, T)                                                                           \
  HIPIFY_BLAS_SYMMETRIC_AND_MATRIX(P, sy, T, T)                                                                       \
  HIPIFY_BLAS_ROUTINE(P##gemm,                                                                                        \
                 (char op_a, char op_b, int m, int n, int k, T alpha, const T* a, int lda, const T* b, int ldb,       \
                  T beta, T* c, int ldc),                                                                             \
                 hipify_blas_op(op_a), hipify_blas_op(op_b), m, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc)          \
  HIPIFY_BLAS_ROUTINE(P##trsm,                                                                                        \
                 (char side, char fill, char op, char diagonal, int m, int n, T alpha, const T* a, int lda, T* b,     \
                  int ldb),                                                                                           \
                 hipify_blas_side(side), HIPIFY_BLAS_TRIANGLE, m, n, &alpha, (T*)(uintptr_t)a, lda, b, ldb)           \
  HIPIFY_BLAS_ROUTINE(P##trmm,                                                                                        \
                 (char side, char fill, char op, char diagonal, int m, int n, T alpha, const T* a, int lda, T* b,     \
                  int ldb),                                                                                           \
                 hipify_blas_side(side), HIPIFY_BLAS_TRIANGLE, m, n, &alpha, a, lda, b, ldb, b, ldb)

#define HIPIFY_BLAS_FOR_REAL(P, index, T)                                                                             \
  HIPIFY_BLAS_FOR_ALL(P, index, P, T, T)                                                                              \
  HIPIFY_BLAS_DOT(P##dot, T)                                                                                          \
  HIPIFY_BLAS_OUTER_PRODUCT(P##ger, T)                                                                                \
  HIPIFY_BLAS_SYMMETRIC_AND_VECTOR(P, sy, sb, sp, T, T)                                                               \
  HIPIFY_BLAS_ROUTINE(P##rotg, (T* a, T* b, T* c, T* s), a, b, c, s)                                                  \
  HIPIFY_BLAS_ROUTINE(P##rotm, (int n, T* x, int incx, T* y, int incy, const T* matrix), n, x, incx, y, incy, matrix) \
  HIPIFY_BLAS_ROUTINE(P##rotmg, (T* d1, T* d2, T* x, const T* y, T* matrix), d1, d2, x, y, matrix)

// `by_real` begins the name of a routine with a real scalar.
#define HIPIFY_BLAS_FOR_COMPLEX(P, index, to_real, by_real, T, R) \
  HIPIFY_BLAS_FOR_ALL(P, index, to_real, T, R)                    \
  HIPIFY_BLAS_DOT(P##dotu, T)                                     \
  HIPIFY_BLAS_DOT(P##dotc, T)                                     \
  HIPIFY_BLAS_OUTER_PRODUCT(P##geru, T)                           \
  HIPIFY_BLAS_OUTER_PRODUCT(P##gerc, T)                           \
  HIPIFY_BLAS_SCALING(by_real##scal, T, R)                        \
  HIPIFY_BLAS_ROTATION(by_real##rot, T, R, R)                     \
  HIPIFY_BLAS_SYMMETRIC_AND_VECTOR(P, he, hb, hp, T, R)           \
  HIPIFY_BLAS_SYMMETRIC_AND_MATRIX(P, he, T, R)                   \
  HIPIFY_BLAS_ROUTINE(P##rotg, (T* a, T b, R* c, T* s), a, &b, c, s)

#ifdef __cplusplus
// Code often includes cublas.h inside `extern "C"`, where there are no overloads.
extern "C++" {
#endif
HIPIFY_BLAS_FOR_REAL(hipblasS, hipblasIs, float)
HIPIFY_BLAS_FOR_REAL(hipblasD, hipblasId, double)
HIPIFY_BLAS_FOR_COMPLEX(hipblasC, hipblasIc, hipblasSc, hipblasCs, hipComplex, float)
HIPIFY_BLAS_FOR_COMPLEX(hipblasZ, hipblasIz, hipblasDz, hipblasZd, hipDoubleComplex, double)

HIPIFY_BLAS_DECLARE(hipblasStatus_t, hipify_blasGetVersion)(int* version) {
  return hipify_blasGetVersion(NULL, version);
}
#ifdef __cplusplus
}
#endif

#endif
