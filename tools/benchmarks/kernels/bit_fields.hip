// bit_fields.cu by hand.
#include "amd.h"

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
  const unsigned lane = threadIdx.x % 32, earlier = (1u << lane) - 1, later = ~earlier << 1;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x;
    const uint4 x = ((const uint4*)in)[at];
    ((uint4*)out)[at] = make_uint4(__popc(x.x & later), __popc(x.y & earlier), __popc(x.z & later), __popc(x.w & earlier));
  }
}

constexpr unsigned RANDOM_BITS = ~0u, FIXED_BITS = 0;
#include "entry.h"
