// scatter_add.cu by hand.
#include "amd.h"

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x;
    const float4 x = ((const float4*)in)[2 * at];
    float* sums = (float*)out + ((const unsigned*)in)[8 * at + 4] / 0x200000 % 8 * 4;
    unsafeAtomicAdd(sums, x.x), unsafeAtomicAdd(sums + 1, x.y);
    unsafeAtomicAdd(sums + 2, x.z), unsafeAtomicAdd(sums + 3, x.w);
  }
}

constexpr unsigned RANDOM_BITS = 0x80e00000, FIXED_BITS = 0x3f000000;
#include "entry.h"
