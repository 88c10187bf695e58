// Dot products of 4-bit weights with bytes, a warp to each.
__device__ __forceinline__ void run(const void* in, void* out, int steps) {
  const int4* blocks = (const int4*)in + (blockIdx.x * steps * 128 + threadIdx.x) * 3;
  int sum = 0;
#pragma unroll 1
  for (int step = 0; step < steps; ++step, blocks += 3 * 128) {
    const int4 w = blocks[0], x = blocks[1], y = blocks[2];
    const int weights[4] = {w.x, w.y, w.z, w.w}, bytes[8] = {x.x, x.y, x.z, x.w, y.x, y.y, y.z, y.w};
#pragma unroll
    for (int i = 0; i < 8; ++i) sum = __dp4a(weights[i / 2] >> i % 2 * 4 & 0x0f0f0f0f, bytes[i], sum);
  }
  sum = __reduce_add_sync(0xffffffff, sum);
  if (threadIdx.x % 32 == 0) ((int*)out)[blockIdx.x * 4 + threadIdx.x / 32] = sum;
}

constexpr unsigned RANDOM_BITS = ~0u, FIXED_BITS = 0;
#include "entry.h"
