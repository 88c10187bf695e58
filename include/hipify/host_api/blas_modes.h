// cuBLAS's modes that trade precision for speed, or forbid that. ROCm refuses them, and its plain types
// are at least as precise, so the calls that take one pass the plain type on.
#ifndef HIPIFY_HOST_API_BLAS_MODES_H
#define HIPIFY_HOST_API_BLAS_MODES_H

#include "blas.h"
#include "emulation.h"

// Each keeps a number of its own, because code compares them and lists them in a switch.
#define HIPIFY_BLAS_COMPUTE_16F_PEDANTIC HIPBLAS_COMPUTE_16F_PEDANTIC
#define HIPIFY_BLAS_COMPUTE_32F_PEDANTIC HIPBLAS_COMPUTE_32F_PEDANTIC
#define HIPIFY_BLAS_COMPUTE_32F_FAST_16F HIPBLAS_COMPUTE_32F_FAST_16F
#define HIPIFY_BLAS_COMPUTE_32F_FAST_16BF HIPBLAS_COMPUTE_32F_FAST_16BF
#define HIPIFY_BLAS_COMPUTE_32F_FAST_TF32 HIPBLAS_COMPUTE_32F_FAST_TF32
#define HIPIFY_BLAS_COMPUTE_32F_EMULATED_16BFX9 HIPIFY_ENUMERATOR(hipblasComputeType_t, 78)
#define HIPIFY_BLAS_COMPUTE_64F_PEDANTIC HIPBLAS_COMPUTE_64F_PEDANTIC
#define HIPIFY_BLAS_COMPUTE_64F_EMULATED_FIXEDPOINT HIPIFY_ENUMERATOR(hipblasComputeType_t, 79)
#define HIPIFY_BLAS_COMPUTE_32I_PEDANTIC HIPBLAS_COMPUTE_32I_PEDANTIC

static inline hipblasComputeType_t hipify_plain_compute_type(hipblasComputeType_t type) {
  switch ((unsigned)type) {
    case HIPIFY_BLAS_COMPUTE_16F_PEDANTIC: return HIPBLAS_COMPUTE_16F;
    case HIPIFY_BLAS_COMPUTE_32F_PEDANTIC:
    case HIPIFY_BLAS_COMPUTE_32F_FAST_16F:
    case HIPIFY_BLAS_COMPUTE_32F_FAST_16BF:
    case HIPIFY_BLAS_COMPUTE_32F_FAST_TF32:
    case HIPIFY_BLAS_COMPUTE_32F_EMULATED_16BFX9: return HIPBLAS_COMPUTE_32F;
    case HIPIFY_BLAS_COMPUTE_64F_PEDANTIC:
    case HIPIFY_BLAS_COMPUTE_64F_EMULATED_FIXEDPOINT: return HIPBLAS_COMPUTE_64F;
    case HIPIFY_BLAS_COMPUTE_32I_PEDANTIC: return HIPBLAS_COMPUTE_32I;
    default: return type;
  }
}

#if HIPIFY_ROCM_AT_LEAST(6, 1)
// cuBLAS's bits, which code combines, moved above hipBLAS's own modes.
#define HIPIFY_BLAS_TENSOR_OP_MATH HIPIFY_ENUMERATOR(hipblasMath_t, 1 << 8)
#define HIPIFY_BLAS_PEDANTIC_MATH HIPIFY_ENUMERATOR(hipblasMath_t, 2 << 8)
#define HIPIFY_BLAS_TF32_TENSOR_OP_MATH HIPIFY_ENUMERATOR(hipblasMath_t, 3 << 8)
#define HIPIFY_BLAS_FP32_EMULATED_BF16X9_MATH HIPIFY_ENUMERATOR(hipblasMath_t, 4 << 8)
#define HIPIFY_BLAS_FP64_EMULATED_FIXEDPOINT_MATH HIPIFY_ENUMERATOR(hipblasMath_t, 8 << 8)
#define HIPIFY_BLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION HIPIFY_ENUMERATOR(hipblasMath_t, 16 << 8)

static inline hipblasStatus_t hipify_blasSetMathMode(hipblasHandle_t handle, hipblasMath_t mode) {
  return hipblasSetMathMode(handle, (hipblasMath_t)((unsigned)mode & ~(31u << 8)));
}
#endif

// ROCm never emulates one precision with another, and gives a product all compute units. cuBLAS may do the same.
static inline hipblasStatus_t hipify_accept_blas_hint(hipblasHandle_t handle) {
  return handle ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_NOT_INITIALIZED;
}

#define HIPIFY_BLAS_HINT(name)                                                              \
  static inline hipblasStatus_t hipify_blasSet##name(hipblasHandle_t handle, int setting) { \
    return (void)setting, hipify_accept_blas_hint(handle);                                  \
  }
HIPIFY_BLAS_HINT(EmulationStrategy)
HIPIFY_BLAS_HINT(EmulationSpecialValuesSupport)
HIPIFY_BLAS_HINT(FixedPointEmulationMantissaControl)
HIPIFY_BLAS_HINT(FixedPointEmulationMantissaBitOffset)
HIPIFY_BLAS_HINT(FixedPointEmulationMaxMantissaBitCount)
HIPIFY_BLAS_HINT(SmCountTarget)
#undef HIPIFY_BLAS_HINT

typedef hipify_EmulationStrategy_t hipify_blasEmulationStrategy_t;
#define HIPIFY_BLAS_EMULATION_STRATEGY_DEFAULT HIPIFY_EMULATION_STRATEGY_DEFAULT
#define HIPIFY_BLAS_EMULATION_STRATEGY_PERFORMANT HIPIFY_EMULATION_STRATEGY_PERFORMANT
#define HIPIFY_BLAS_EMULATION_STRATEGY_EAGER HIPIFY_EMULATION_STRATEGY_EAGER

static inline hipblasStatus_t hipify_blasGetEmulationStrategy(hipblasHandle_t handle,
                                                              hipify_blasEmulationStrategy_t* strategy) {
  if (!strategy) return HIPBLAS_STATUS_INVALID_VALUE;
  *strategy = HIPIFY_EMULATION_STRATEGY_DEFAULT;
  return hipify_accept_blas_hint(handle);
}

static inline hipblasStatus_t hipify_blasGetSmCountTarget(hipblasHandle_t handle, int* count) {
  if (!count) return HIPBLAS_STATUS_INVALID_VALUE;
  *count = 0;
  return hipify_accept_blas_hint(handle);
}

#endif
