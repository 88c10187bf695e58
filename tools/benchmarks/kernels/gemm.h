// The product of gemm.cuh by hand. The next step waits in registers while this one is multiplied, and a wavefront
// makes 64 rows of as many results as it has lanes.
#pragma once
#include "amd.h"

template <class Sum> __device__ __forceinline__ void gemm(const void* in, Sum* out, int steps) {
  __shared__ __align__(32) char stages[2][192][80];
  constexpr int N = WAVE / 16;
  const int t = threadIdx.x, top = t / 64 * 64, left = t % 64 / WAVE * 32;
  const char* from = (const char*)in + size_t(blockIdx.x * 192 + t / 4) * (steps * 64) + t % 4 * 16;
  Vector<Sum, SUMS> sums[4][N] = {};
  Bytes16 next[6];
  const auto fetch = [&](int step) {
#pragma unroll
    for (int i = 0; i < 6; ++i) next[i] = *(const Bytes16*)(from + size_t(32 * i) * (steps * 64) + step * 64);
  };
  fetch(0);
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    auto& stage = stages[step % 2];
#pragma unroll
    for (int i = 0; i < 6; ++i) *(Bytes16*)&stage[32 * i + t / 4][t % 4 * 16] = next[i];
    __syncthreads();
    if (step + 1 < steps) fetch(step + 1);
    Operand b[N];
#pragma unroll
    for (int n = 0; n < N; ++n) b[n] = operand_at(stage[128 + left + 16 * n], 80);
#pragma unroll
    for (int m = 0; m < 4; ++m) {
      const Operand a = operand_at(stage[top + 16 * m], 80);
#pragma unroll
      for (int n = 0; n < N; ++n) multiply(sums[m][n], a, b[n]);
    }
  }
  out += blockIdx.x * 128 * 64;
#pragma unroll
  for (int i = 0; i < 4 * N * SUMS; ++i)
    out[(top + i / SUMS / N * 16 + row_of(i % SUMS)) * 64 + left + i / SUMS % N * 16 + t % 16] = sums[i / SUMS / N][i / SUMS % N][i % SUMS];
}
