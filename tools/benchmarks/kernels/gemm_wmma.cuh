// The product of gemm.cuh, written with warp matrices.
#pragma once
#include <mma.h>

#include "gemm.cuh"

template <class In, class Sum> __device__ __forceinline__ void gemm_by_wmma(const void* in, Sum* out, int steps) {
  using namespace nvcuda;
  __shared__ Stage stages[2];
  const int warp = threadIdx.x / 32, top = warp / 2 * 64, left = warp % 2 * 32;
  wmma::fragment<wmma::accumulator, 16, 16, 16, Sum> sums[4][2];
#pragma unroll
  for (int i = 0; i < 8; ++i) wmma::fill_fragment(sums[i / 2][i % 2], 0);
  fetch(stages[0], in, 0, steps);
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    wait_for_copies();
    __syncthreads();
    if (step + 1 < steps) fetch(stages[(step + 1) % 2], in, step + 1, steps);
    const Stage& stage = stages[step % 2];
#pragma unroll
    for (int k = 0; k < 64; k += 16 * sizeof(In)) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, In, wmma::row_major> a[4];
      wmma::fragment<wmma::matrix_b, 16, 16, 16, In, wmma::col_major> b[2];
#pragma unroll
      for (int m = 0; m < 4; ++m) wmma::load_matrix_sync(a[m], (const In*)&stage.rows[top + 16 * m][k], 80 / sizeof(In));
#pragma unroll
      for (int n = 0; n < 2; ++n) wmma::load_matrix_sync(b[n], (const In*)&stage.rows[128 + left + 16 * n][k], 80 / sizeof(In));
#pragma unroll
      for (int i = 0; i < 8; ++i) wmma::mma_sync(sums[i / 2][i % 2], a[i / 2], b[i % 2], sums[i / 2][i % 2]);
    }
  }
  out += blockIdx.x * 128 * 64;
#pragma unroll
  for (int i = 0; i < 8; ++i)
    wmma::store_matrix_sync(out + (top + i / 2 * 16) * 64 + left + i % 2 * 16, sums[i / 2][i % 2], 64, wmma::mem_row_major);
}
