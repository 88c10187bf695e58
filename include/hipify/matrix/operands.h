// The operands of a warp's matrix product, which PTX's mma and nvcuda::wmma lay out alike.
//
// A warp is eight quads of four lanes, and a matrix is cut into blocks of eight lines: rows of A, or columns of B.
// Of each block a quad holds one line, dealt out to its four members a word at a time.
#ifndef HIPIFY_MATRIX_OPERANDS_H
#define HIPIFY_MATRIX_OPERANDS_H

#include "../device/common.h"
#include "../warp.h"

#if defined(__HIP__)
// A kernel holds hundreds of products, which would take minutes to compile if they were inlined and not optimised.
#if defined(__OPTIMIZE__)
#define HIPIFY_MATRIX_INLINE HIPIFY_INTRINSIC
#else
#define HIPIFY_MATRIX_INLINE __device__ inline
#endif

namespace hipify::detail::matrix {

// Bits are either multiplied or combined by exclusive or.
enum class format { f64, tf32, f16, bf16, e4m3, e5m2, s8, u8, s4, u4, b1_and, b1_xor };

template <format F, format... Listed> constexpr bool is_among = ((F == Listed) || ...);
template <format F> constexpr bool is_fp8 = is_among<F, format::e4m3, format::e5m2>;
template <format F> constexpr bool is_byte = is_among<F, format::s8, format::u8>;
template <format F> constexpr bool is_nibble = is_among<F, format::s4, format::u4>;
template <format F> constexpr bool is_bit = is_among<F, format::b1_and, format::b1_xor>;
template <format F> constexpr bool is_16_bit = is_among<F, format::f16, format::bf16>;
template <format F> constexpr bool is_integer = is_byte<F> || is_nibble<F> || is_bit<F>;

template <format F> using word_of = std::conditional_t<F == format::f64, double, unsigned>;
template <format F>
using sum_of = std::conditional_t<F == format::f64, double, std::conditional_t<is_integer<F>, int, float>>;

template <class T, int Count> using vector = T __attribute__((ext_vector_type(Count)));

// Some words of one line.
template <format F, int Count> struct line {
  word_of<F> words[Count];
};

// A lane's share of an operand.
template <format F, int Blocks, int Depth> struct operand {
  line<F, Depth> blocks[Blocks];
};

// A lane's share of a product. Its quad picks a line in each block of the major operand, and its place in the
// quad picks two neighbouring lines in each block of the minor one.
template <class Sum, int Major, int Minor> struct result {
  Sum at[Minor][Major][2];
};

// 32 lanes hold a whole operand. Where a warp has 64, each half of it has its own.
HIPIFY_INTRINSIC unsigned own_lane() { return wavefront_lane() % 32; }

// What is known, at a product, of the other warp of a 64-lane wavefront.
enum class company { unknown, present, absent };

// An index that isn't constant would put an array in memory, but not a vector.
template <format F, int Count> HIPIFY_INTRINSIC word_of<F> word_at(line<F, Count> from, unsigned index) {
  if constexpr (Count == 2) {
    const word_of<F> first = from.words[0], second = from.words[1];
    return index ? second : first;
  } else {
    return num::bit_cast<vector<word_of<F>, Count>>(from)[index];
  }
}

template <format F> constexpr int reals_per_word = F == format::tf32 ? 1 : 2;

template <format F> HIPIFY_INTRINSIC float real_at(unsigned word, int index) {
  if constexpr (F == format::f16) return __builtin_bit_cast(vector<_Float16, 2>, word)[index];
  else if constexpr (F == format::tf32) return __builtin_bit_cast(float, word & 0xffffe000);
  else return __builtin_bit_cast(float, index ? word & 0xffff0000 : word << 16);
}

// The format that holds each FP8 or 4-bit value exactly.
template <format F> constexpr format wider = is_fp8<F> ? format::f16 : F == format::s4 ? format::s8 : format::u8;

// The even or the odd elements of a word, in the wider format.
template <format F> HIPIFY_INTRINSIC unsigned widened(unsigned word, bool odd) {
  if constexpr (is_nibble<F>) {
    const unsigned nibbles = (odd ? word >> 4 : word) & 0x0f0f0f0f;
    return F == format::u4 ? nibbles : nibbles | (nibbles & 0x08080808) * 0x1e;
  } else {
    const unsigned bytes = (odd ? word : word << 8) & 0xff00ff00;
    if constexpr (F == format::e5m2) return bytes;
    // Only a NaN has all seven bits set, and its carry completes the exponent of a half.
    const unsigned magnitudes = bytes >> 1 & 0x3f803f80, nans = (magnitudes + 0x00800080) & 0x40004000;
    const auto scaled = __builtin_bit_cast(vector<_Float16, 2>, (bytes & 0x80008000) | nans | magnitudes);
    return __builtin_bit_cast(unsigned, scaled * _Float16(256));
  }
}

// The elements change places, but those of both operands do so alike.
template <format F, int Count> HIPIFY_INTRINSIC line<wider<F>, 2 * Count> widened(line<F, Count> narrow) {
  line<wider<F>, 2 * Count> wide;
#pragma unroll
  for (int i = 0; i < 2 * Count; ++i) wide.words[i] = widened<F>(narrow.words[i / 2], i % 2);
  return wide;
}

}  // namespace hipify::detail::matrix
#endif

#endif
