// One mma.sync between a load and a store. Its measure is the whole kernel, so it has no port by hand.
#include "ptx.cuh"

__device__ __forceinline__ void run(const void* in, void* out, int) {
  const uint4 a = ((const uint4*)in)[threadIdx.x], b = ((const uint4*)in)[128 + threadIdx.x];
  const float4 c = ((float4*)out)[threadIdx.x];
  float sums[4] = {c.x, c.y, c.z, c.w};
  multiply(sums, {a.x, a.y, a.z, a.w}, b.x, b.y);
  ((float4*)out)[threadIdx.x] = make_float4(sums[0], sums[1], sums[2], sums[3]);
}

#include "entry.h"
