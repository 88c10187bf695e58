// softmax.cu by hand.
#include "amd.h"

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x;
    const float4 x = ((const float4*)in)[at];
    const float own = fmaxf(fmaxf(x.x, x.y), fmaxf(x.z, x.w)), most = over_32(own, [](float a, float b) { return fmaxf(a, b); });
    const float a = __expf(x.x - most), b = __expf(x.y - most), c = __expf(x.z - most), d = __expf(x.w - most);
    const float scale = __builtin_amdgcn_rcpf(sum_of_32(a + b + c + d));
    ((float4*)out)[at] = make_float4(a * scale, b * scale, c * scale, d * scale);
  }
}

constexpr unsigned RANDOM_BITS = 0x80ffffff, FIXED_BITS = 0x3f000000;
#include "entry.h"
