// Scales floats, and rounds them to integers and to bytes.
__device__ __forceinline__ void run(const void* in, void* out, int steps) {
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x;
    const float4 x = ((const float4*)in)[at];
    ((int4*)out)[2 * at] = make_int4(__float2int_rn(x.x * 99), __float2int_rn(x.y * 99), __float2int_rn(x.z * 99), __float2int_rn(x.w * 99));
    const unsigned char a = __saturatef(x.x) * 255, b = __saturatef(x.y) * 255, c = __saturatef(x.z) * 255, d = __saturatef(x.w) * 255;
    ((uchar4*)out)[8 * at + 4] = make_uchar4(a, b, c, d);
  }
}

constexpr unsigned RANDOM_BITS = 0x80ffffff, FIXED_BITS = 0x3f000000;
#include "entry.h"
