// The 16 by 8 product of the tiles of narrow_layouts.h. B gives the instructions' rows, and A their columns.
#ifndef HIPIFY_MATRIX_NARROW_PRODUCT_H
#define HIPIFY_MATRIX_NARROW_PRODUCT_H

#include "narrow_layouts.h"

#if defined(__HIP__) && (HIPIFY_MFMA || HIPIFY_WMMA)
namespace hipify::detail::matrix::narrow {

template <format F, class Layout> HIPIFY_INTRINSIC auto line_of(tile<Layout> from) {
  return num::bit_cast<line<F, Layout::runs * Layout::length>>(from);
}

#if HIPIFY_WMMA
// On gfx11 both halves of the warp give an instruction the same words, though each half has its own ones first.
template <format F, class Layout> HIPIFY_INTRINSIC auto for_wmma(tile<Layout> from) {
  constexpr int own = lanes_per_line == 2 ? 4 : words_per_step<F> / 2;
  line<F, 8 / lanes_per_line> given;
#pragma unroll
  for (int i = 0; i < 8 / lanes_per_line; ++i) {
    const unsigned word = from.words[i / (2 * own) * own + i % own];
    given.words[i] = i / own % 2 ? from_across<16>(word) : word;
  }
  return given;
}

template <format A, format B>
HIPIFY_INTRINSIC vector<sum_of<A>, 4> add_product(a_tile a, b_operand b, vector<sum_of<A>, 4> sums, company) {
  return wmma(for_wmma<B>(b.own), for_wmma<A>(a), __builtin_shufflevector(sums, sums, 0, 1, 2, 3, -1, -1, -1, -1)).lo;
}
#else

#if HIPIFY_MFMA >= 3
// One sparse instruction multiplies for both warps. Its columns alternate between the two warps' elements, and each
// row picks those of its own warp, so that an infinity of the other's is never multiplied.
template <format F> HIPIFY_INTRINSIC vector<sum_of<F>, 4> on_unit(a_tile a, b_tile rows, vector<sum_of<F>, 4> sums) {
  constexpr int first_two = 0x4444, last_two = 0xeeee;
  const int picks = has_own_row() ? first_two : last_two;
  vector<unsigned, 4> columns;
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    const unsigned own = a.words[i], other = read_wavefront_lane(a.words[2 + i], wavefront_lane() ^ 32);
    columns[2 * i] = is_byte<F> ? __builtin_amdgcn_perm(other, own, 0x05040100) : own;
    columns[2 * i + 1] = is_byte<F> ? __builtin_amdgcn_perm(other, own, 0x07060302) : other;
  }
#define HIPIFY_STEP(name, Element, count)                                                 \
  return __builtin_amdgcn_smfmac_##name(__builtin_bit_cast(vector<Element, count>, rows), \
                                        __builtin_bit_cast(vector<Element, 2 * count>, columns), sums, picks, 0, 0)
  if constexpr (F == format::f16) HIPIFY_STEP(f32_16x16x32_f16, _Float16, 4);
  else if constexpr (F == format::bf16) HIPIFY_STEP(f32_16x16x32_bf16, short, 4);
  else HIPIFY_STEP(i32_16x16x64_i8, int, 2);
#undef HIPIFY_STEP
}

// Word `at` of the caller's row of A, and the lane that holds that word of a column of B.
HIPIFY_INTRINSIC unsigned word_of_row(a_tile a, unsigned at) {
  const unsigned offered = word_at(line_of<format::f16>(a), at % 4 ^ wavefront_lane() / 32 * 2);
  return read_wavefront_lane(offered, in_own_warp(at / 4 * 16 + own_lane() % 16));
}
HIPIFY_INTRINSIC unsigned holder_of(unsigned column, unsigned at) { return at / 2 * 8 + column; }
#else
// Every quad multiplies its four rows of A by the four columns that each quad of its 16 lanes holds a part of.
template <format F, int Quad = 0> HIPIFY_INTRINSIC vector<sum_of<F>, 4> on_unit(a_tile a, b_tile b, vector<sum_of<F>, 4> sums) {
  constexpr int among_four_quads = 2;
#define HIPIFY_STEP(name, row, column) sums = __builtin_amdgcn_mfma_##name(row, column, sums, among_four_quads, Quad, 0)
  if constexpr (is_byte<F>) {
#pragma unroll
    for (int i = 0; i < 2; ++i) HIPIFY_STEP(i32_4x4x4i8, b.words[i], a.words[2 * Quad + i]);
  } else if constexpr (uses_16_bit_instructions) {
    using Four = vector<std::conditional_t<F == format::f16, _Float16, short>, 4>;
    const Four row = pair_at<Four>(line_of<F>(b), 0), column = pair_at<Four>(line_of<F>(a), 2 * Quad);
    if constexpr (F == format::f16) HIPIFY_STEP(f32_4x4x4f16, row, column);
    else HIPIFY_STEP(f32_4x4x4bf16_1k, row, column);
  } else {
#pragma unroll
    for (int k = 0; k < 4; ++k)
      HIPIFY_STEP(f32_4x4x1f32, real_at<F>(b.words[k / 2], k % 2), real_at<F>(a.words[2 * Quad + k / 2], k % 2));
  }
#undef HIPIFY_STEP
  if constexpr (Quad < 3) return on_unit<F, Quad + 1>(a, b, sums);
  else return sums;
}

HIPIFY_INTRINSIC unsigned word_of_row(a_tile a, unsigned at) { return word_at(line_of<format::f16>(a), at); }
HIPIFY_INTRINSIC unsigned holder_of(unsigned column, unsigned at) { return column / 4 * 16 + at / 2 * 4 + column % 4; }
#endif

template <class Layout, class Change> HIPIFY_INTRINSIC tile<Layout> with_words(tile<Layout> from, Change change) {
#pragma unroll
  for (unsigned& word : from.words) word = change(word);
  return from;
}

template <format F, class Layout> HIPIFY_INTRINSIC tile<Layout> widened_part(tile<Layout> from, bool odd) {
  return with_words(from, [odd](unsigned word) { return widened<F>(word, odd); });
}

// An unsigned byte is its signed reading plus 256 times its top bit.
template <class Layout> HIPIFY_INTRINSIC tile<Layout> top_bits(tile<Layout> from) {
  return with_words(from, [](unsigned word) { return word >> 7 & 0x01010101; });
}

// Brings the operands to one of the formats that the instructions take.
template <format A, format B> HIPIFY_INTRINSIC vector<sum_of<A>, 4> add_on_unit(a_tile a, b_tile b, vector<sum_of<A>, 4> sums) {
  if constexpr (is_fp8<A> || is_nibble<A>) {
    sums = add_on_unit<wider<A>, wider<B>>(widened_part<A>(a, false), widened_part<B>(b, false), sums);
    return add_on_unit<wider<A>, wider<B>>(widened_part<A>(a, true), widened_part<B>(b, true), sums);
  } else if constexpr (A == format::u8) {
    return add_on_unit<format::s8, B>(a, b, sums) + add_on_unit<format::s8, B>(top_bits(a), b, {}) * 256;
  } else if constexpr (B == format::u8) {
    return add_on_unit<A, format::s8>(a, b, sums) + add_on_unit<A, format::s8>(a, top_bits(b), {}) * 256;
  } else {
    return on_unit<A>(a, b, sums);
  }
}

// The product for a warp that is alone in its wavefront, a word of each line at a time.
template <format A, format B> HIPIFY_INTRINSIC vector<sum_of<A>, 4> add_alone(a_tile a, b_tile b, vector<sum_of<A>, 4> sums) {
#pragma nounroll
  for (unsigned at = 0; at < 8; ++at) {
    const unsigned of_row = word_of_row(a, at), offered = word_at(line_of<B>(b), at % 2);
#pragma unroll
    for (int i = 0; i < 4; ++i)
      sums[i] = dot<A, B>(of_row, read_wavefront_lane(offered, in_own_warp(holder_of(own_lane() / 16 * 4 + i, at))), sums[i]);
  }
  return sums;
}

template <format A, format B>
HIPIFY_INTRINSIC vector<sum_of<A>, 4> add_product(a_tile a, b_operand b, vector<sum_of<A>, 4> sums, company other_warp) {
  // This asks twice for the same reason as multiply_add.
  if (!unit_is_usable(other_warp)) sums = add_alone<A, B>(a, b.own, sums);
  return unit_is_usable(other_warp) ? add_on_unit<A, B>(a, for_unit(b, other_warp), sums) : sums;
}
#endif

}  // namespace hipify::detail::matrix::narrow
#endif

#endif
