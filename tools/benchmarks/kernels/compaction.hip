// compaction.cu by hand.
#include "amd.h"

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
  const unsigned lane = threadIdx.x % 32;
  const unsigned long long earlier = ((1ull << lane) - 1) << (threadIdx.x % WAVE - lane);
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x, value = ((const int*)in)[at];
    const unsigned long long kept = __builtin_amdgcn_ballot_w64(value > 0);
    if (value > 0) ((int*)out)[at - lane + __builtin_popcountll(kept & earlier)] = value;
  }
}

constexpr unsigned RANDOM_BITS = ~0u, FIXED_BITS = 0;
#include "entry.h"
