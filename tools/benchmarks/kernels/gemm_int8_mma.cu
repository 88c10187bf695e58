// A tiled product of bytes, with cp.async, ldmatrix and mma.sync.
#include "gemm.cuh"

__device__ __forceinline__ void run(const void* in, void* out, int steps) { gemm_by_mma(in, (int*)out, steps); }

constexpr unsigned RANDOM_BITS = ~0u, FIXED_BITS = 0;
#include "entry.h"
