// A scaled residual on pairs of bfloat16.
#include <cuda_bf16.h>

struct __align__(16) Row {
  __nv_bfloat162 pairs[4];
};

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x;
    Row row = ((const Row*)in)[3 * at];
    const Row scale = ((const Row*)in)[3 * at + 1], residual = ((const Row*)in)[3 * at + 2];
#pragma unroll
    for (int i = 0; i < 4; ++i) row.pairs[i] = __hfma2(row.pairs[i], scale.pairs[i], residual.pairs[i]);
    ((Row*)out)[at] = row;
  }
}

constexpr unsigned RANDOM_BITS = 0x80ff80ff, FIXED_BITS = 0x3f003f00;
#include "entry.h"
