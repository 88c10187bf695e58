// Multiplies 128-bit numbers and adds each product's halves, with a statement for each link of a carry chain.
struct __align__(16) Number {
  unsigned limbs[4];
};

// Adds x times a limb to four limbs, and sets the fifth.
__device__ __forceinline__ void add_row(unsigned* sum, const unsigned* x, unsigned limb) {
  asm volatile("mad.lo.cc.u32 %0, %1, %2, %0;" : "+r"(sum[0]) : "r"(x[0]), "r"(limb));
#pragma unroll
  for (int i = 1; i < 4; ++i) asm volatile("madc.lo.cc.u32 %0, %1, %2, %0;" : "+r"(sum[i]) : "r"(x[i]), "r"(limb));
  asm volatile("addc.u32 %0, 0, 0;" : "=r"(sum[4]));
  asm volatile("mad.hi.cc.u32 %0, %1, %2, %0;" : "+r"(sum[1]) : "r"(x[0]), "r"(limb));
#pragma unroll
  for (int i = 1; i < 4; ++i) asm volatile("madc.hi.cc.u32 %0, %1, %2, %0;" : "+r"(sum[i + 1]) : "r"(x[i]), "r"(limb));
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
    asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(x.limbs[0]) : "r"(product[0]), "r"(product[4]));
#pragma unroll
    for (int i = 1; i < 4; ++i) asm volatile("addc.cc.u32 %0, %1, %2;" : "=r"(x.limbs[i]) : "r"(product[i]), "r"(product[i + 4]));
  }
  ((Number*)out)[at] = x;
}

constexpr unsigned RANDOM_BITS = ~0u, FIXED_BITS = 0;
#include "entry.h"
