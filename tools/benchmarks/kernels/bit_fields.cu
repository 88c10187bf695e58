// Counts the bits that later lanes own, with shifts by up to 32.
__device__ __forceinline__ void run(const void* in, void* out, int steps) {
  const unsigned lane = threadIdx.x % 32;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x;
    const uint4 x = ((const uint4*)in)[at];
    ((uint4*)out)[at] = make_uint4(__popc(x.x >> (lane + 1)), __popc(x.y << (32 - lane)), __popc(x.z >> (lane + 1)),
                                   __popc(x.w << (32 - lane)));
  }
}

constexpr unsigned RANDOM_BITS = ~0u, FIXED_BITS = 0;
#include "entry.h"
