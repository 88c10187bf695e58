// A tiled product of halves, with cp.async, ldmatrix and mma.sync.
#include "gemm.cuh"

__device__ __forceinline__ void run(const void* in, void* out, int steps) { gemm_by_mma(in, (float*)out, steps); }

constexpr unsigned RANDOM_BITS = 0x87008700, FIXED_BITS = 0x38003800;
#include "entry.h"
