// A warp's matrix product on the MFMA instructions of gfx9, which multiply for both warps of a wavefront at once.
#ifndef HIPIFY_MATRIX_CDNA_H
#define HIPIFY_MATRIX_CDNA_H

#include "operands.h"
#include "units.h"

#if defined(__HIP__) && HIPIFY_MFMA
namespace hipify::detail::matrix {

template <format F> constexpr bool has_unit = F != format::f64 && !is_bit<F>;

// Without these, 16-bit operands go through the single-precision instruction, which keeps subnormals.
constexpr bool uses_16_bit_instructions = HIPIFY_MFMA >= 3 || (HIPIFY_MFMA == 2 && HIPIFY_MATRIX_FLUSH_SUBNORMALS);

// An MFMA instruction reads and writes all 64 lanes, whether they are active or not.
HIPIFY_INTRINSIC bool unit_is_usable(company other_warp = company::unknown) {
  if (other_warp != company::unknown) return other_warp == company::present;
  return HIPIFY_MATRIX_WHOLE_WAVEFRONTS || __builtin_expect(wavefront_ballot(true) == ~0ull, true);
}

// Two words of a line as an instruction's operand. Zeros stand in for a word beyond the end.
template <class To, format F, int Count> HIPIFY_INTRINSIC To pair_at(line<F, Count> from, int first) {
  vector<unsigned, 2> pair{from.words[first], first + 1 < Count ? from.words[(first + 1) % Count] : 0};
  if constexpr (F == format::tf32) pair &= 0xffffe000;
  return __builtin_bit_cast(To, pair);
}

template <format A, format B, int Count>
HIPIFY_INTRINSIC vector<sum_of<A>, 4> mfma_of_pairs(line<A, Count> rows, line<B, Count> columns, vector<sum_of<A>, 4> sums) {
#pragma unroll
  for (int i = 0; i < Count; i += 2) {
#define HIPIFY_STEP(name, ...) \
  sums = __builtin_amdgcn_mfma_##name(pair_at<__VA_ARGS__>(rows, i), pair_at<__VA_ARGS__>(columns, i), sums, 0, 0, 0)
    if constexpr (A == format::f16) HIPIFY_STEP(f32_16x16x16f16, vector<_Float16, 4>);
    else if constexpr (A == format::bf16) HIPIFY_STEP(f32_16x16x16bf16_1k, vector<short, 4>);
    else if constexpr (A == format::tf32) HIPIFY_STEP(f32_16x16x8_xf32, vector<float, 2>);
    else if constexpr (A == format::s8) HIPIFY_STEP(i32_16x16x32_i8, long);
    else if constexpr (A == format::e4m3 && B == format::e4m3) HIPIFY_STEP(f32_16x16x32_fp8_fp8, long);
    else if constexpr (A == format::e4m3) HIPIFY_STEP(f32_16x16x32_fp8_bf8, long);
    else if constexpr (B == format::e4m3) HIPIFY_STEP(f32_16x16x32_bf8_fp8, long);
    else HIPIFY_STEP(f32_16x16x32_bf8_bf8, long);
#undef HIPIFY_STEP
  }
  return sums;
}

// The instructions take signed bytes. An unsigned byte is its signed reading plus 256 times its top bit.
template <int Count> HIPIFY_INTRINSIC line<format::s8, Count> as_signed(line<format::u8, Count> bytes, bool top_bits) {
  line<format::s8, Count> part;
#pragma unroll
  for (int i = 0; i < Count; ++i) part.words[i] = top_bits ? bytes.words[i] >> 7 & 0x01010101 : bytes.words[i];
  return part;
}

// A 16 by 16 product. Lane 16p + i gives part p of row i and of column i. Lane 16n + j gets what rows 4n to 4n + 3
// make with column j.
template <format A, format B, int Count>
HIPIFY_INTRINSIC vector<sum_of<A>, 4> mfma(line<A, Count> rows, line<B, Count> columns, vector<sum_of<A>, 4> sums = {}) {
  // The FP8 formats of gfx942 are not NVIDIA's.
  if constexpr (is_nibble<A> || (is_fp8<A> && HIPIFY_MFMA < 4)) {
    return mfma(widened(rows), widened(columns), sums);
  } else if constexpr (A == format::u8) {
    return mfma(as_signed(rows, false), columns, sums) + mfma(as_signed(rows, true), columns) * 256;
  } else if constexpr (B == format::u8) {
    return mfma(rows, as_signed(columns, false), sums) + mfma(rows, as_signed(columns, true)) * 256;
  } else if constexpr (A == format::s8 && HIPIFY_MFMA < 3) {
#pragma unroll
    for (int i = 0; i < Count; ++i) sums = __builtin_amdgcn_mfma_i32_16x16x16i8(rows.words[i], columns.words[i], sums, 0, 0, 0);
    return sums;
  } else if constexpr ((is_16_bit<A> && !uses_16_bit_instructions) || (A == format::tf32 && HIPIFY_MFMA != 3)) {
    constexpr int each = reals_per_word<A>;
#pragma unroll
    for (int i = 0; i < Count * each; ++i)
      sums = __builtin_amdgcn_mfma_f32_16x16x4f32(real_at<A>(rows.words[i / each], i % each),
                                                  real_at<B>(columns.words[i / each], i % each), sums, 0, 0, 0);
    return sums;
  } else {
    return mfma_of_pairs(rows, columns, sums);
  }
}

// A block of each operand from both warps makes 16 lines. The half of the results that mix the warps is dropped, and
// the minor lines are so ordered that each lane is left with two neighbours.
template <format A, format B, int P, int Q, int Depth>
HIPIFY_INTRINSIC result<sum_of<A>, P, Q> multiply_on_unit(const operand<A, P, Depth>& major, const operand<B, Q, Depth>& minor) {
  const unsigned lane = wavefront_lane(), own_line = lane % 16, member = lane / 16;
  const unsigned minor_quad = own_line % 2 * 8 + own_line / 2;
  const auto columns = read_wavefront_lane(major, own_line * 4 + member);
  const auto rows = read_wavefront_lane(minor, minor_quad * 4 + member);
  result<sum_of<A>, P, Q> sums;
#pragma unroll
  for (int at = 0; at < P * Q; ++at) {
    const auto both_warps = mfma(rows.blocks[at / P], columns.blocks[at % P]);
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      const sum_of<A> first = both_warps[2 * i], second = both_warps[2 * i + 1];
      sums.at[at / P][at % P][i] = read_wavefront_lane(own_line < 8 ? first : second, lane % 4 * 16 + lane / 4);
    }
  }
  return sums;
}

}  // namespace hipify::detail::matrix
#endif

#endif
