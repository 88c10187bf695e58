// Ranks each key among the equal ones of its warp, by __match_any_sync.
__device__ __forceinline__ void run(const void* in, void* out, int steps) {
  const unsigned earlier = (1u << threadIdx.x % 32) - 1;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x;
    const unsigned digit = ((const unsigned*)in)[at] % 16;
    ((int*)out)[at] = __popc(__match_any_sync(0xffffffff, digit) & earlier);
  }
}

constexpr unsigned RANDOM_BITS = ~0u, FIXED_BITS = 0;
#include "entry.h"
