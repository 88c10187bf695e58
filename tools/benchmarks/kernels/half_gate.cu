// A gated activation on pairs of halves.
#include <cuda_fp16.h>

struct __align__(16) Row {
  half2 pairs[4];
};

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x;
    Row row = ((const Row*)in)[2 * at];
    const Row gate = ((const Row*)in)[2 * at + 1];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const half2 x = __hfma2(row.pairs[i], __float2half2_rn(1.5f), gate.pairs[i]);
      row.pairs[i] = __hmul2(__hmax2(x, __float2half2_rn(0.25f)), gate.pairs[i]);
    }
    ((Row*)out)[at] = row;
  }
}

constexpr unsigned RANDOM_BITS = 0x87008700, FIXED_BITS = 0x38003800;
#include "entry.h"
