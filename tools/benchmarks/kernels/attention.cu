// Attention for 64 queries of 64 halves, with a running softmax over 32 keys a step. The values are stored transposed.
#include <cuda_fp16.h>

#include "ptx.cuh"

__device__ __forceinline__ unsigned pair_of(float low, float high) {
  const half2 pair = __floats2half2_rn(low, high);
  return reinterpret_cast<const unsigned&>(pair);
}

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
  __shared__ __align__(16) half keys[32][72], values[64][40];
  const int t = threadIdx.x, lane = t % 32, query = blockIdx.x * 64 + t / 32 * 16 + lane / 4;
  unsigned q[4][4];
#pragma unroll
  for (int i = 0; i < 16; ++i) q[i / 4][i % 4] = ((const unsigned*)in)[(query + i % 2 * 8) * 32 + i / 2 * 4 + lane % 4];
  const uint4* tiles = (const uint4*)in + gridDim.x * 512 + t;
  float sums[8][4] = {}, largest[2] = {-1e30f, -1e30f}, total[2] = {};
#pragma unroll 1
  for (int step = 0; step < steps; ++step, tiles += 512) {
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      copy_async(&keys[16 * i + t / 8][t % 8 * 8], tiles + 128 * i);
      copy_async(&values[32 * i + t / 4][t % 4 * 8], tiles + 256 + 128 * i);
    }
    commit_copies();
    wait_for_copies();
    __syncthreads();
    float scores[4][4] = {};
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      unsigned k[4];
      load_matrices(k, &keys[i / 2 * 8 + lane % 8][i % 2 * 32 + lane / 8 * 8]);
      multiply(scores[i / 2], q[i % 2 * 2], k[0], k[1]);
      multiply(scores[i / 2], q[i % 2 * 2 + 1], k[2], k[3]);
    }
    unsigned p[2][4];
#pragma unroll
    for (int h = 0; h < 2; ++h) {
      float most = largest[h];
#pragma unroll
      for (int i = 0; i < 8; ++i) most = fmaxf(most, scores[i / 2][2 * h + i % 2]);
      most = fmaxf(most, __shfl_xor_sync(~0u, most, 1));
      most = fmaxf(most, __shfl_xor_sync(~0u, most, 2));
      const float scale = __expf(largest[h] - most);
      largest[h] = most, total[h] *= scale;
#pragma unroll
      for (int i = 0; i < 16; ++i) sums[i / 2][2 * h + i % 2] *= scale;
#pragma unroll
      for (int n = 0; n < 4; ++n) {
        const float low = __expf(scores[n][2 * h] - most), high = __expf(scores[n][2 * h + 1] - most);
        total[h] += low + high, p[n / 2][n % 2 * 2 + h] = pair_of(low, high);
      }
    }
#pragma unroll
    for (int n = 0; n < 8; ++n) {
      unsigned v[4];
      load_matrices(v, &values[8 * n + lane % 8][lane / 8 * 8]);
      multiply(sums[n], p[0], v[0], v[1]);
      multiply(sums[n], p[1], v[2], v[3]);
    }
  }
#pragma unroll
  for (int h = 0; h < 2; ++h) {
    total[h] += __shfl_xor_sync(~0u, total[h], 1);
    total[h] += __shfl_xor_sync(~0u, total[h], 2);
#pragma unroll
    for (int i = 0; i < 16; ++i) ((float*)out)[(query + 8 * h) * 64 + i / 2 * 8 + lane % 4 * 2 + i % 2] = sums[i / 2][2 * h + i % 2] / total[h];
  }
}

constexpr unsigned RANDOM_BITS = 0x87008700, FIXED_BITS = 0x38003800;
#include "entry.h"
