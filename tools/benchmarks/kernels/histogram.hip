// histogram.cu by hand.
#include "amd.h"

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
  __shared__ unsigned bins[256];
  bins[threadIdx.x] = bins[threadIdx.x + 128] = 0;
  __syncthreads();
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const uint4 x = ((const uint4*)in)[(blockIdx.x * steps + step) * 128 + threadIdx.x];
    const unsigned words[4] = {x.x, x.y, x.z, x.w};
#pragma unroll
    for (int i = 0; i < 16; ++i) atomicAdd(&bins[words[i / 4] >> i % 4 * 8 & 255], 1);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < 256; i += 128) atomicAdd((unsigned*)out + i, bins[i]);
}

constexpr unsigned RANDOM_BITS = ~0u, FIXED_BITS = 0;
#include "entry.h"
