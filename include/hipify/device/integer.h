// Bit counts, byte permutes and integer dot products.
#ifndef HIPIFY_DEVICE_INTEGER_H
#define HIPIFY_DEVICE_INTEGER_H

#include "common.h"

#if defined(__HIP__)
// HIP gives these another signedness, or overloads that are ambiguous for `uint64_t`.
HIPIFY_INTRINSIC int hipify_popc(unsigned x) { return __builtin_popcount(x); }
HIPIFY_INTRINSIC int hipify_popcll(unsigned long long x) { return __builtin_popcountll(x); }
HIPIFY_INTRINSIC int hipify_ffs(int x) { return __builtin_ffs(x); }
HIPIFY_INTRINSIC int hipify_ffsll(long long x) { return __builtin_ffsll(x); }
HIPIFY_INTRINSIC unsigned hipify_umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }

// The place of the offset-th set bit, counted up or down from `base` inclusive. ROCm 6.2 lacks it.
HIPIFY_INTRINSIC unsigned hipify_fns(unsigned mask, unsigned base, int offset) {
  base &= 31;
  if (offset == 0) return mask >> base & 1 ? base : ~0u;
  const unsigned wanted = offset > 0 ? unsigned(offset) : -unsigned(offset);
  const unsigned ahead = offset > 0 ? mask >> base : __builtin_bitreverse32(mask) >> (31 - base);
  if (wanted > unsigned(__builtin_popcount(ahead))) return ~0u;
  unsigned distance = 0;
  for (unsigned step = 16; step; step /= 2) {
    if (unsigned(__builtin_popcount(ahead & ((1u << (distance + step)) - 1))) < wanted) distance += step;
  }
  return offset > 0 ? base + distance : base - distance;
}

// HIP's overflows where the operands are far apart.
HIPIFY_INTRINSIC unsigned hipify_sad(int a, int b, unsigned sum) {
  return sum + (a > b ? unsigned(a) - unsigned(b) : unsigned(b) - unsigned(a));
}

HIPIFY_PORTABLE unsigned short hipify_nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
HIPIFY_PORTABLE unsigned hipify_nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
HIPIFY_PORTABLE unsigned long long hipify_nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }

// HIP's version indexes an array.
HIPIFY_INTRINSIC unsigned hipify_byte_perm(unsigned low, unsigned high, unsigned selector) {
  if (__builtin_constant_p(selector)) {
    // The optimiser can see through a shuffle of bytes, and makes v_perm_b32 of what is left.
    using Bytes4 = unsigned char __attribute__((ext_vector_type(4)));
    const auto bytes = __builtin_shufflevector(__builtin_bit_cast(Bytes4, low), __builtin_bit_cast(Bytes4, high),
                                               0, 1, 2, 3, 4, 5, 6, 7);
    return __builtin_bit_cast(unsigned, Bytes4{bytes[selector & 7], bytes[selector >> 4 & 7],
                                               bytes[selector >> 8 & 7], bytes[selector >> 12 & 7]});
  }
  // v_perm_b32 takes a byte for each of CUDA's selector nibbles.
  const unsigned pairs = (selector & 0xff) | (selector & 0xff00) << 8;
  return __builtin_amdgcn_perm(high, low, (pairs | pairs << 4) & 0x07070707);
}

namespace hipify {
namespace detail {
namespace num {

// The dot product for targets with no instruction for it: the lanes of `a` by the first bytes of `b`.
template <class Lane, class Byte> HIPIFY_INTRINSIC unsigned dot(unsigned a, unsigned b, unsigned sum) {
  for (unsigned i = 0; i < 4 / sizeof(Lane); ++i) sum += Lane(a >> 8 * sizeof(Lane) * i) * Byte(b >> 8 * i);
  return sum;
}

}  // namespace num
}  // namespace detail
}  // namespace hipify

#if defined(__gfx906__) || defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__) || \
    defined(__gfx950__) || defined(__GFX11__) || defined(__gfx1200__) || defined(__gfx1201__) || \
    (defined(__GFX10__) && !defined(__gfx1010__) && !defined(__gfx1013__) && !defined(__gfx10_1_generic__))
#define HIPIFY_HAS_DOT4 1
// The code generator has this for all of those targets, but clang refuses its builtin from gfx11 on.
extern "C" __device__ __attribute__((const)) int hipify_sdot4(int, int, int, bool) __asm("llvm.amdgcn.sdot4");
#else
#define HIPIFY_HAS_DOT4 0
#endif

HIPIFY_INTRINSIC int hipify_dp4a(int a, int b, int sum) {
#if HIPIFY_HAS_DOT4
  return hipify_sdot4(a, b, sum, false);
#else
  return hipify::detail::num::dot<signed char, signed char>(a, b, sum);
#endif
}

HIPIFY_INTRINSIC unsigned hipify_dp4a(unsigned a, unsigned b, unsigned sum) {
#if HIPIFY_HAS_DOT4
  return __builtin_amdgcn_udot4(a, b, sum, false);
#else
  return hipify::detail::num::dot<unsigned char, unsigned char>(a, b, sum);
#endif
}

HIPIFY_INTRINSIC int hipify_dp2a_lo(int a, int b, int sum) {
  return hipify::detail::num::dot<short, signed char>(a, b, sum);
}
HIPIFY_INTRINSIC unsigned hipify_dp2a_lo(unsigned a, unsigned b, unsigned sum) {
  return hipify::detail::num::dot<unsigned short, unsigned char>(a, b, sum);
}
HIPIFY_INTRINSIC int hipify_dp2a_hi(int a, int b, int sum) { return hipify_dp2a_lo(a, b >> 16, sum); }
HIPIFY_INTRINSIC unsigned hipify_dp2a_hi(unsigned a, unsigned b, unsigned sum) {
  return hipify_dp2a_lo(a, b >> 16, sum);
}

#define HIPIFY_DOT_OF_VECTORS(name, Sum, A, B) \
  HIPIFY_INTRINSIC Sum name(A a, B b, Sum sum) { \
    return name(hipify::detail::num::bit_cast<Sum>(a), hipify::detail::num::bit_cast<Sum>(b), sum); \
  }
HIPIFY_DOT_OF_VECTORS(hipify_dp4a, int, char4, char4)
HIPIFY_DOT_OF_VECTORS(hipify_dp4a, unsigned, uchar4, uchar4)
HIPIFY_DOT_OF_VECTORS(hipify_dp2a_lo, int, short2, char4)
HIPIFY_DOT_OF_VECTORS(hipify_dp2a_lo, unsigned, ushort2, uchar4)
HIPIFY_DOT_OF_VECTORS(hipify_dp2a_hi, int, short2, char4)
HIPIFY_DOT_OF_VECTORS(hipify_dp2a_hi, unsigned, ushort2, uchar4)
#endif

#endif
