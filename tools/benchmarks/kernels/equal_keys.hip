// equal_keys.cu by hand, with a ballot for each bit of a key.
#include "amd.h"

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
  const unsigned earlier = (1u << threadIdx.x % 32) - 1;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x;
    const unsigned digit = ((const unsigned*)in)[at] % 16;
    unsigned equal = earlier;
#pragma unroll
    for (int bit = 0; bit < 4; ++bit) {
      const bool is_set = digit >> bit & 1;
      const unsigned votes = __builtin_amdgcn_ballot_w64(is_set) >> (threadIdx.x % WAVE & 32);
      equal &= is_set ? votes : ~votes;
    }
    ((int*)out)[at] = __popc(equal);
  }
}

constexpr unsigned RANDOM_BITS = ~0u, FIXED_BITS = 0;
#include "entry.h"
