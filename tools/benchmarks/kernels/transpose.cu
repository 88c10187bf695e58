// Transposes tiles of 32 by 32 floats through shared memory.
__device__ __forceinline__ void run(const void* in, void* out, int steps) {
  __shared__ float tile[32][33];
  const int x = threadIdx.x % 32, y = threadIdx.x / 32;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int first = (blockIdx.x * steps + step) * 1024;
#pragma unroll
    for (int i = 0; i < 32; i += 4) tile[y + i][x] = ((const float*)in)[first + (y + i) * 32 + x];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 32; i += 4) ((float*)out)[first + (y + i) * 32 + x] = tile[x][y + i];
    __syncthreads();
  }
}

constexpr unsigned RANDOM_BITS = 0x80ffffff, FIXED_BITS = 0x3f000000;
#include "entry.h"
