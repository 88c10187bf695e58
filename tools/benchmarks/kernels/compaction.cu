// Packs the positive numbers of each 32 at their start, by a ballot.
__device__ __forceinline__ void run(const void* in, void* out, int steps) {
  const unsigned lane = threadIdx.x % 32;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x, value = ((const int*)in)[at];
    const unsigned kept = __ballot_sync(0xffffffff, value > 0);
    if (value > 0) ((int*)out)[at - lane + __popc(kept & ((1u << lane) - 1))] = value;
  }
}

constexpr unsigned RANDOM_BITS = ~0u, FIXED_BITS = 0;
#include "entry.h"
