// Rotates pairs of floats and gates them, with the fast functions.
__device__ __forceinline__ float gated(float x) { return __fdividef(x, 1 + __expf(-x)); }

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x;
    const float4 x = ((const float4*)in)[at];
    float sine, cosine;
    __sincosf(__powf(fabsf(x.z), x.w), &sine, &cosine);
    ((float4*)out)[at] = make_float4(gated(x.x * cosine - x.y * sine), gated(x.x * sine + x.y * cosine), __logf(fabsf(x.z)), __log2f(fabsf(x.w)));
  }
}

constexpr unsigned RANDOM_BITS = 0x80ffffff, FIXED_BITS = 0x3f000000;
#include "entry.h"
