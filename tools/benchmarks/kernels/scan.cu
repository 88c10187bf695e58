// Running sums of integers, 512 a step.
__device__ __forceinline__ void run(const void* in, void* out, int steps) {
  __shared__ unsigned totals[4];
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  unsigned carried = 0;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x;
    uint4 x = ((const uint4*)in)[at];
    x.y += x.x, x.z += x.y, x.w += x.z;
    unsigned sum = x.w;
#pragma unroll
    for (unsigned distance = 1; distance < 32; distance *= 2) {
      const unsigned earlier = __shfl_up_sync(0xffffffff, sum, distance);
      if (lane >= distance) sum += earlier;
    }
    __syncthreads();
    if (lane == 31) totals[warp] = sum;
    __syncthreads();
    unsigned before = carried + sum - x.w;
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) before += i < warp ? totals[i] : 0, carried += totals[i];
    ((uint4*)out)[at] = make_uint4(before + x.x, before + x.y, before + x.z, before + x.w);
  }
}

constexpr unsigned RANDOM_BITS = ~0u, FIXED_BITS = 0;
#include "entry.h"
