// fast_math.cu by hand.
#include "amd.h"

__device__ __forceinline__ float gated(float x) { return x * __builtin_amdgcn_rcpf(1 + __expf(-x)); }

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x;
    const float4 x = ((const float4*)in)[at];
    const float logarithm = __builtin_amdgcn_logf(fabsf(x.z)), angle = __builtin_amdgcn_exp2f(x.w * logarithm);
    const float sine = __sinf(angle), cosine = __cosf(angle);
    ((float4*)out)[at] = make_float4(gated(x.x * cosine - x.y * sine), gated(x.x * sine + x.y * cosine), logarithm * 0.693147181f,
                                     __builtin_amdgcn_logf(fabsf(x.w)));
  }
}

constexpr unsigned RANDOM_BITS = 0x80ffffff, FIXED_BITS = 0x3f000000;
#include "entry.h"
