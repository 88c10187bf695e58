// Normalises rows of 256 floats, a warp to a row.
__device__ __forceinline__ float sum_of_32(float sum) {
#pragma unroll
  for (int distance = 16; distance; distance /= 2) sum += __shfl_xor_sync(0xffffffff, sum, distance);
  return sum;
}

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = ((blockIdx.x * steps + step) * 4 + threadIdx.x / 32) * 64 + threadIdx.x % 32;
    const float4 a = ((const float4*)in)[at], b = ((const float4*)in)[at + 32];
    float x[8] = {a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w}, sum = 0, squares = 0;
#pragma unroll
    for (float value : x) sum += value;
    const float mean = sum_of_32(sum) / 256;
#pragma unroll
    for (float& value : x) value -= mean, squares += value * value;
    const float scale = rsqrtf(sum_of_32(squares) / 256 + 1e-5f);
    ((float4*)out)[at] = make_float4(x[0] * scale, x[1] * scale, x[2] * scale, x[3] * scale);
    ((float4*)out)[at + 32] = make_float4(x[4] * scale, x[5] * scale, x[6] * scale, x[7] * scale);
  }
}

constexpr unsigned RANDOM_BITS = 0x80ffffff, FIXED_BITS = 0x3f000000;
#include "entry.h"
