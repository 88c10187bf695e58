// stencil.cu by hand.
#include "amd.h"

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x;
    const float4* middle = (const float4*)in + at + 128;
    const float4 up = middle[-128], x = *middle, down = middle[128];
    const float left = ((const float*)middle)[-1], right = ((const float*)middle)[4];
    ((float4*)out)[at] = make_float4(up.x + down.x + left + x.y - 4 * x.x, up.y + down.y + x.x + x.z - 4 * x.y,
                                     up.z + down.z + x.y + x.w - 4 * x.z, up.w + down.w + x.z + right - 4 * x.w);
  }
}

constexpr unsigned RANDOM_BITS = 0x80e00000, FIXED_BITS = 0x3f000000;
#include "entry.h"
