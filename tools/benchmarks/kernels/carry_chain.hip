// carry_chain.cu by hand, with 64-bit multiply-adds.
#include "amd.h"

struct __align__(16) Number {
  unsigned limbs[4];
};

__device__ __forceinline__ void add_row(unsigned* sum, const unsigned* x, unsigned limb) {
  unsigned long long wide = 0;
#pragma unroll
  for (int i = 0; i < 4; ++i) sum[i] = wide = (unsigned long long)x[i] * limb + sum[i] + (wide >> 32);
  sum[4] = wide >> 32;
}

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
  const int at = blockIdx.x * 128 + threadIdx.x;
  Number x = ((const Number*)in)[2 * at];
  const Number factor = ((const Number*)in)[2 * at + 1];
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    unsigned product[8] = {};
#pragma unroll
    for (int i = 0; i < 4; ++i) add_row(product + i, x.limbs, factor.limbs[i]);
    unsigned carry = 0;
#pragma unroll
    for (int i = 0; i < 4; ++i) x.limbs[i] = __builtin_addc(product[i], product[i + 4], carry, &carry);
  }
  ((Number*)out)[at] = x;
}

constexpr unsigned RANDOM_BITS = ~0u, FIXED_BITS = 0;
#include "entry.h"
