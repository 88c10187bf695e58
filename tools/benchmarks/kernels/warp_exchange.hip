// warp_exchange.cu by hand.
#include "amd.h"

__device__ __forceinline__ void in_step() {
  __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "wavefront");
  __builtin_amdgcn_wave_barrier();
}
__device__ __forceinline__ unsigned from_first(unsigned value) {
  return WAVE == 32 ? __builtin_amdgcn_readfirstlane(value) : __builtin_amdgcn_ds_swizzle(value, 0);
}

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
  __shared__ uint2 staged[128];
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x;
    staged[threadIdx.x] = ((const uint2*)in)[at];
    in_step();
    const uint2 x = staged[threadIdx.x ^ 31];
    in_step();
    ((uint2*)out)[at] = make_uint2(x.x + from_first(x.y), x.y + from_first(x.x));
  }
}

constexpr unsigned RANDOM_BITS = ~0u, FIXED_BITS = 0;
#include "entry.h"
