// A warp's matrix product on the WMMA instructions of gfx11 and gfx12, where a warp is a wavefront.
#ifndef HIPIFY_MATRIX_RDNA_H
#define HIPIFY_MATRIX_RDNA_H

#include "operands.h"
#include "units.h"

#if defined(__HIP__) && HIPIFY_WMMA
namespace hipify::detail::matrix {

template <format F> constexpr bool has_unit = !is_among<F, format::f64, format::tf32> && !is_bit<F>;

// CUDA has every lane of a warp take part in a product.
HIPIFY_INTRINSIC bool unit_is_usable(company) { return true; }

// The lanes that share a line: on gfx12 lanes i and i + 16 hold half each, and on gfx11 both hold all of it.
constexpr int lanes_per_line = HIPIFY_WMMA == 4 ? 2 : 1;

// The words of a line that a lane gives to one instruction.
template <format F> constexpr int words_per_step = is_nibble<F> ? 2 : (is_16_bit<F> ? 8 : 4) / lanes_per_line;

// Zeros stand in for words beyond the end.
template <class Element, format F, int Count> HIPIFY_INTRINSIC auto step_at(line<F, Count> from, int first) {
  vector<unsigned, words_per_step<F>> words;
#pragma unroll
  for (int i = 0; i < words_per_step<F>; ++i) words[i] = first + i < Count ? from.words[(first + i) % Count] : 0;
  return __builtin_bit_cast(vector<Element, sizeof(words) / sizeof(Element)>, words);
}

// A 16 by 16 product. Sum r of lane 16h + j lies in column j, and in row 2r + h on gfx11 and 8h + r on gfx12.
template <format A, format B, int Count>
HIPIFY_INTRINSIC vector<sum_of<A>, 8> wmma(line<A, Count> rows, line<B, Count> columns, vector<sum_of<A>, 8> sums = {}) {
  if constexpr (is_fp8<A> && HIPIFY_WMMA == 3) {
    return wmma(widened(rows), widened(columns), sums);
  } else {
#if HIPIFY_WMMA == 4
#define HIPIFY_INSTRUCTION(name) __builtin_amdgcn_wmma_##name##_w32_gfx12
#else
#define HIPIFY_INSTRUCTION(name) __builtin_amdgcn_wmma_##name##_w32
#endif
#define HIPIFY_REAL_STEP(name, Element) \
  sums = HIPIFY_INSTRUCTION(name)(step_at<Element>(rows, i), step_at<Element>(columns, i), sums)
#define HIPIFY_INTEGER_STEP(name)                                                        \
  sums = HIPIFY_INSTRUCTION(name)(is_among<A, format::s8, format::s4>, step_at<int>(rows, i), \
                                  is_among<B, format::s8, format::s4>, step_at<int>(columns, i), sums, false)
#pragma unroll
    for (int i = 0; i < Count; i += words_per_step<A>) {
      if constexpr (A == format::f16) HIPIFY_REAL_STEP(f32_16x16x16_f16, _Float16);
      else if constexpr (A == format::bf16) HIPIFY_REAL_STEP(f32_16x16x16_bf16, short);
      else if constexpr (is_byte<A>) HIPIFY_INTEGER_STEP(i32_16x16x16_iu8);
#if HIPIFY_WMMA == 4
      else if constexpr (is_nibble<A>) HIPIFY_INTEGER_STEP(i32_16x16x32_iu4);
      else if constexpr (A == format::e4m3 && B == format::e4m3) HIPIFY_REAL_STEP(f32_16x16x16_fp8_fp8, int);
      else if constexpr (A == format::e4m3) HIPIFY_REAL_STEP(f32_16x16x16_fp8_bf8, int);
      else if constexpr (B == format::e4m3) HIPIFY_REAL_STEP(f32_16x16x16_bf8_fp8, int);
      else HIPIFY_REAL_STEP(f32_16x16x16_bf8_bf8, int);
#else
      else HIPIFY_INTEGER_STEP(i32_16x16x16_iu4);
#endif
    }
#undef HIPIFY_INTEGER_STEP
#undef HIPIFY_REAL_STEP
#undef HIPIFY_INSTRUCTION
    return sums;
  }
}

// Transposes the 2 by 2 words that two neighbouring lanes hold.
HIPIFY_INTRINSIC void transpose_with_neighbour(unsigned& first, unsigned& second) {
  const unsigned their_first = from_across<1>(first), their_second = from_across<1>(second);
  if (wavefront_lane() % 2) first = their_second;
  else second = their_first;
}

// The same between a lane and its place in the neighbouring quad. A move can write to every other quad alone.
template <class Sum> HIPIFY_INTRINSIC void transpose_with_next_quad(Sum (&pair)[2]) {
  constexpr int other_quad = 0x164, odd_quads = 0xa, even_quads = 0x5;
  const int first = num::bit_cast<int>(pair[0]), second = num::bit_cast<int>(pair[1]);
  pair[0] = num::bit_cast<Sum>(__builtin_amdgcn_update_dpp(first, second, other_quad, 0xf, odd_quads, false));
  pair[1] = num::bit_cast<Sum>(__builtin_amdgcn_update_dpp(second, first, other_quad, 0xf, even_quads, false));
}

// The caller's part of a line that `Members` lanes of a quad hold, every `Step`-th from `first` on.
template <int Members, int Step, format F, int Count>
HIPIFY_INTRINSIC auto gathered(line<F, Count> offered, unsigned first) {
  constexpr int read = Members / lanes_per_line;
  const unsigned start = first + (lanes_per_line == 2 ? wavefront_lane() / 16 * 2 : 0);
  line<F, read * Count> part;
#pragma unroll
  for (int i = 0; i < read * Count; ++i) part.words[i] = read_wavefront_lane(offered.words[i % Count], start + i / Count * Step);
  return part;
}

// Two blocks as 16 rows, so ordered that each half of the warp gets the sums of its own four quads: sum 2q + b is
// that of quad q in block b.
template <format F, int Depth> HIPIFY_INTRINSIC auto as_rows(line<F, Depth> first, line<F, Depth> second) {
  // Even lanes take their neighbour's words of the first block, and odd ones those of the second.
  line<F, 2 * Depth> of_two_members;
#pragma unroll
  for (int i = 0; i < Depth; ++i) {
    transpose_with_neighbour(first.words[i], second.words[i]);
    of_two_members.words[i] = first.words[i], of_two_members.words[Depth + i] = second.words[i];
  }
  const unsigned row = wavefront_lane() % 16;
  const unsigned half = HIPIFY_WMMA == 4 ? row / 8 : row % 2, index = HIPIFY_WMMA == 4 ? row % 8 : row / 2;
  return gathered<2, 2>(of_two_members, 16 * half + index / 2 * 4 + index % 2);
}

// A block as 16 columns, each of its lines twice. A lane gets one of the two neighbours whose sums it is to hold.
template <format F, int Depth> HIPIFY_INTRINSIC auto as_columns(line<F, Depth> block) {
  const unsigned lane = wavefront_lane();
  return gathered<4, 1>(block, (lane % 4 * 2 + lane / 4 % 2) * 4);
}

// The order of the lines leaves every sum in the lane that wants it, or in the same place of the next quad.
template <format A, format B, int P, int Q, int Depth>
HIPIFY_INTRINSIC result<sum_of<A>, P, Q> multiply_on_unit(const operand<A, P, Depth>& major, const operand<B, Q, Depth>& minor) {
  const bool in_last_two_quads = wavefront_lane() & 8;
  result<sum_of<A>, P, Q> sums;
#pragma unroll
  for (int p = 0; p < P; p += 2) {
    const auto rows = as_rows(major.blocks[p], major.blocks[(p + 1) % P]);
#pragma unroll
    for (int q = 0; q < Q; ++q) {
      const auto all = wmma(rows, as_columns(minor.blocks[q]));
      const vector<sum_of<A>, 4> of_two_quads = in_last_two_quads ? all.hi : all.lo;
#pragma unroll
      for (int block = 0; block < (P > 1 ? 2 : 1); ++block) {
        auto& pair = sums.at[q][p + block];
        pair[0] = of_two_quads[block], pair[1] = of_two_quads[2 + block];
        transpose_with_next_quad(pair);
      }
    }
  }
  return sums;
}

}  // namespace hipify::detail::matrix
#endif

#endif
