// half_gate.cu by hand.
#include "amd.h"

using Pair = Vector<_Float16, 2>;
struct __align__(16) Row {
  Pair pairs[4];
};

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x;
    Row row = ((const Row*)in)[2 * at];
    const Row gate = ((const Row*)in)[2 * at + 1];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const Pair x = __builtin_elementwise_fma(row.pairs[i], Pair(1.5f), gate.pairs[i]);
      row.pairs[i] = __builtin_elementwise_max(x, Pair(0.25f)) * gate.pairs[i];
    }
    ((Row*)out)[at] = row;
  }
}

constexpr unsigned RANDOM_BITS = 0x87008700, FIXED_BITS = 0x38003800;
#include "entry.h"
