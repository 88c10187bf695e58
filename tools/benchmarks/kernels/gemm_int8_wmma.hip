// gemm_int8_wmma.cu by hand.
#include "gemm.h"

__device__ __forceinline__ void run(const void* in, void* out, int steps) { gemm(in, (int*)out, steps); }

constexpr unsigned RANDOM_BITS = ~0u, FIXED_BITS = 0;
#include "entry.h"
