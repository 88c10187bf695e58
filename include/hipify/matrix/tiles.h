// The 16 by 16 by 16 product in the matrix unit's own layout, for tiles whose elements no code names.
//
// A warp holds all of its own tiles, so the two warps of a wavefront may part at any time.
#ifndef HIPIFY_MATRIX_TILES_H
#define HIPIFY_MATRIX_TILES_H

#include "product.h"

#if defined(__HIP__) && (HIPIFY_MFMA || HIPIFY_WMMA)
namespace hipify::detail::matrix {

// A lane holds eight sums of one column.
HIPIFY_INTRINSIC unsigned column_of_sums() { return own_lane() % 16; }
HIPIFY_INTRINSIC unsigned first_row_of_sums() { return own_lane() / 16 * 8; }

// Neighbouring elements of a row of A or a column of B.
struct run {
  unsigned line, start;
  // Whether the lane holds zeros in their place.
  bool is_blank = false;
};

// Which runs a lane holds of an operand.
template <format F, bool IsA> struct tile_layout {
#if HIPIFY_WMMA == 3
  static constexpr int runs = 1, length = 16;
  static HIPIFY_INTRINSIC run run_at(int) { return {IsA ? own_lane() % 2 * 8 + own_lane() % 16 / 2 : own_lane() % 16, 0}; }
#elif HIPIFY_WMMA == 4
  static constexpr int runs = 1, length = 8;
  static HIPIFY_INTRINSIC run run_at(int) { return {own_lane() % 16, own_lane() / 16 * 8}; }
#else
  // Bytes use the 16 by 16 instruction. Each warp has eight of its rows and half of its depth, and zeros keep the
  // warps apart. That can't serve where zero times infinity is no zero, so the rest use the 4 by 4 instruction.
  static constexpr int runs = is_byte<F> && IsA ? 2 : 1, length = is_byte<F> || IsA ? 8 : 16;
  static HIPIFY_INTRINSIC run run_at(int index) {
    const unsigned lane = own_lane();
    if constexpr (!IsA) return {lane % 16, is_byte<F> ? lane / 16 * 8 : 0};
    else if constexpr (!is_byte<F>) return {lane / 16 * 8 + lane % 8, lane & 8};
    else return {(lane & 4) * 2 + 4 * index + lane % 4, lane / 16 * 8, lane / 8 % 2 != wavefront_lane() / 32};
  }
#endif
  static constexpr int words = length / (is_byte<F> ? 4 : 2);
};

template <format F, bool IsA> using tile = operand<F, tile_layout<F, IsA>::runs, tile_layout<F, IsA>::words>;

#if HIPIFY_MFMA
// Every quad multiplies four rows by its own four columns. Each 16 lanes take the rows from one of their quads.
template <int Quad, format F>
HIPIFY_INTRINSIC vector<float, 4> mfma_of_quads(line<F, 4> rows, line<F, 8> columns, vector<float, 4> sums) {
  constexpr int among_four_quads = 2, first = Quad / 2 * 4;
  if constexpr (uses_16_bit_instructions) {
#pragma unroll
    for (int i = 0; i < 4; i += 2) {
#define HIPIFY_STEP(name, Element)                                                                                   \
  sums = __builtin_amdgcn_mfma_f32_4x4x4##name(pair_at<vector<Element, 4>>(rows, i),                                  \
                                               pair_at<vector<Element, 4>>(columns, first + i), sums, among_four_quads, Quad, 0)
      if constexpr (F == format::f16) HIPIFY_STEP(f16, _Float16);
      else HIPIFY_STEP(bf16_1k, short);
#undef HIPIFY_STEP
    }
  } else {
#pragma unroll
    for (int k = 0; k < 8; ++k)
      sums = __builtin_amdgcn_mfma_f32_4x4x1f32(real_at<F>(rows.words[k / 2], k % 2), real_at<F>(columns.words[first + k / 2], k % 2),
                                                sums, among_four_quads, Quad, 0);
  }
  return sums;
}

// The product for a warp that is alone in its wavefront, a word of each line at a time.
template <format F>
HIPIFY_INTRINSIC vector<sum_of<F>, 8> add_tiles_by_loop(const tile<F, true>& a, const tile<F, false>& b, vector<sum_of<F>, 8> sums) {
  constexpr unsigned words = tile_layout<F, true>::words;
  const unsigned lane = wavefront_lane(), warp = lane & 32;
#pragma nounroll
  for (unsigned at = 0; at < 2 * words; ++at) {
    const unsigned half = at / words, word = at % words;
    const unsigned column = is_byte<F> ? read_wavefront_lane(word_at(b.blocks[0], word), warp + 16 * half + lane % 16)
                                       : word_at(b.blocks[0], at);
    const unsigned first = is_byte<F> ? warp + 16 * half + warp / 4 + (lane & 16) / 4 : (lane & 48) + 8 * half;
#pragma unroll
    for (int row = 0; row < 8; ++row) {
      const unsigned offered = word_at(a.blocks[is_byte<F> ? row / 4 : 0], word);
      sums[row] = dot<F, F>(read_wavefront_lane(offered, first + (is_byte<F> ? row % 4 : row)), column, sums[row]);
    }
  }
  return sums;
}
#endif

template <format F>
HIPIFY_MATRIX_INLINE vector<sum_of<F>, 8> add_tiles(const tile<F, true>& a, const tile<F, false>& b, vector<sum_of<F>, 8> sums,
                                                    [[maybe_unused]] company other_warp) {
#if HIPIFY_WMMA
  return wmma(a.blocks[0], b.blocks[0], sums);
#else
  // This asks twice for the same reason as multiply_add.
  if (!unit_is_usable(other_warp)) sums = add_tiles_by_loop<F>(a, b, sums);
  if (!unit_is_usable(other_warp)) return sums;
  if constexpr (is_byte<F>) {
    sums.lo = mfma(a.blocks[0], b.blocks[0], sums.lo);
    sums.hi = mfma(a.blocks[1], b.blocks[0], sums.hi);
  } else {
    sums.lo = mfma_of_quads<2>(a.blocks[0], b.blocks[0], mfma_of_quads<0>(a.blocks[0], b.blocks[0], sums.lo));
    sums.hi = mfma_of_quads<3>(a.blocks[0], b.blocks[0], mfma_of_quads<1>(a.blocks[0], b.blocks[0], sums.hi));
  }
  return sums;
#endif
}

// Swaps a bit of the sums' index with a bit of the lane's number.
template <int IndexBit, int LaneBit> HIPIFY_INTRINSIC void swap_bits(int (&sums)[8]) {
  const bool is_high = wavefront_lane() & LaneBit;
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    if (i & IndexBit) continue;
    const int low = sums[i], high = sums[i | IndexBit], theirs = from_across<LaneBit>(is_high ? low : high);
    sums[i] = is_high ? theirs : low, sums[i | IndexBit] = is_high ? high : theirs;
  }
}

// This is its own inverse.
HIPIFY_INTRINSIC void swap_index_with_lane(int (&sums)[8]) {
  swap_bits<4, 16>(sums);
  swap_bits<2, 8>(sums);
  swap_bits<1, 1>(sums);
}

// The sums as operands.h lays them out.
template <class Sum> HIPIFY_MATRIX_INLINE result<Sum, 2, 2> by_quads(HIPIFY_MAYBE_UNSET vector<Sum, 8> sums) {
  int words[8];
  __builtin_memcpy(words, &sums, sizeof words);
  swap_index_with_lane(words);
  const unsigned lane = wavefront_lane(), source = (lane & ~7u) + lane % 4 * 2 + lane / 4 % 2;
  result<Sum, 2, 2> moved;
#pragma unroll
  for (int i = 0; i < 8; ++i) moved.at[i / 2 % 2][i / 4][i % 2] = num::bit_cast<Sum>(read_wavefront_lane(words[i], source));
  return moved;
}

// And back.
template <class Sum> HIPIFY_MATRIX_INLINE vector<Sum, 8> by_columns(const result<Sum, 2, 2>& sums) {
  const unsigned lane = wavefront_lane(), source = (lane & ~7u) + lane % 2 * 4 + lane / 2 % 4;
  int words[8];
#pragma unroll
  for (int i = 0; i < 8; ++i) words[i] = read_wavefront_lane(num::bit_cast<int>(sums.at[i / 2 % 2][i / 4][i % 2]), source);
  swap_index_with_lane(words);
  return num::bit_cast<vector<Sum, 8>>(words);
}

}  // namespace hipify::detail::matrix
#endif

#endif
