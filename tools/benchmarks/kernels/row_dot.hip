// row_dot.cu by hand.
#include "amd.h"

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int row = (blockIdx.x * steps + step) * 4 + threadIdx.x / 32, at = row * 64 + threadIdx.x % 32;
    const float4 a = ((const float4*)in)[at], b = ((const float4*)in)[at + 32];
    float sum = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
    sum = sum_of_32(sum);
    if (threadIdx.x % 32 == 0) ((float*)out)[row] = sum;
  }
}

constexpr unsigned RANDOM_BITS = 0x80e00000, FIXED_BITS = 0x3f000000;
#include "entry.h"
