// The tiles of a product of a 128-row matrix with the transpose of a 64-row one. A step takes 64 bytes of each row,
// and is copied while the one before it is multiplied. Each of the four warps makes 64 by 32 results.
#pragma once
#include "ptx.cuh"

struct __align__(32) Stage {
  char rows[192][80];
};

__device__ __forceinline__ void fetch(Stage& stage, const void* in, int step, int steps) {
  const char* from = (const char*)in + size_t(blockIdx.x * 192 + threadIdx.x / 4) * (steps * 64) + threadIdx.x % 4 * 16;
#pragma unroll
  for (int i = 0; i < 6; ++i)
    copy_async(&stage.rows[32 * i + threadIdx.x / 4][threadIdx.x % 4 * 16], from + size_t(32 * i) * (steps * 64) + step * 64);
  commit_copies();
}

template <class Sum> __device__ __forceinline__ void gemm_by_mma(const void* in, Sum* out, int steps) {
  __shared__ Stage stages[2];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32, top = warp / 2 * 64, left = warp % 2 * 32;
  Sum sums[4][4][4] = {};
  fetch(stages[0], in, 0, steps);
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    wait_for_copies();
    __syncthreads();
    if (step + 1 < steps) fetch(stages[(step + 1) % 2], in, step + 1, steps);
    const Stage& stage = stages[step % 2];
#pragma unroll
    for (int k = 0; k < 64; k += 32) {
      unsigned a[4][4], b[2][4];
#pragma unroll
      for (int m = 0; m < 4; ++m) load_matrices(a[m], &stage.rows[top + 16 * m + lane % 16][k + lane / 16 * 16]);
#pragma unroll
      for (int n = 0; n < 2; ++n)
        load_matrices(b[n], &stage.rows[128 + left + 16 * n + lane / 16 * 8 + lane % 8][k + lane / 8 % 2 * 16]);
#pragma unroll
      for (int i = 0; i < 16; ++i) multiply(sums[i / 4][i % 4], a[i / 4], b[i % 4 / 2][i % 2 * 2], b[i % 4 / 2][i % 2 * 2 + 1]);
    }
  }
  out += blockIdx.x * 128 * 64;
#pragma unroll
  for (int i = 0; i < 64; ++i)
    out[(top + i / 16 * 16 + i / 2 % 2 * 8 + lane / 4) * 64 + left + i / 4 % 4 * 8 + lane % 4 * 2 + i % 2] = sums[i / 16][i / 4 % 4][i % 4];
}
