// Each warp reverses its numbers through shared memory, and adds those of its first lane.
__device__ __forceinline__ void run(const void* in, void* out, int steps) {
  __shared__ uint2 staged[128];
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x;
    staged[threadIdx.x] = ((const uint2*)in)[at];
    __syncwarp();
    const uint2 x = staged[threadIdx.x ^ 31];
    __syncwarp();
    ((uint2*)out)[at] = make_uint2(x.x + __shfl_sync(0xffffffff, x.y, 0), x.y + __shfl_sync(0xffffffff, x.x, 0));
  }
}

constexpr unsigned RANDOM_BITS = ~0u, FIXED_BITS = 0;
#include "entry.h"
