// PTX's matrix instructions.
//
// A matrix is spread over a warp. Each quad of lanes holds a row of A, C and D, or a column of B.
#ifndef HIPIFY_PTX_MATRIX_H
#define HIPIFY_PTX_MATRIX_H

#include "../matrix/product.h"
#include "access.h"
#include "formats.h"
#include "lanes.h"

#if defined(__HIP__)
namespace hipify_ptx {
namespace detail {

namespace matrix = hipify::detail::matrix;
using matrix::format;

// The register that holds elements of this type.
template <class T> using word = typename std::conditional<is<T, double> || is<T, float>, T, uint32_t>::type;

template <class T, flags F>
constexpr format format_of = is<T, double>    ? format::f64
                             : is<T, tf32>    ? format::tf32
                             : is<T, f16>     ? format::f16
                             : is<T, bf16>    ? format::bf16
                             : is<T, e4m3>    ? format::e4m3
                             : is<T, e5m2>    ? format::e5m2
                             : is<T, int8_t>  ? format::s8
                             : is<T, uint8_t> ? format::u8
                             : is<T, s4>      ? format::s4
                             : is<T, u4>      ? format::u4
                             : F & then_and   ? format::b1_and
                                              : format::b1_xor;

// PTX lists the first word of every block, then the second, and so on.
template <format Format, int Blocks, class Word, int Length> HIPIFY_INTRINSIC auto operand_in(const cell<Word> (&registers)[Length]) {
  matrix::operand<Format, Blocks, Length / Blocks> share;
#pragma unroll
  for (int i = 0; i < Length; ++i) share.blocks[i % Blocks].words[i / Blocks] = registers[i].value;
  return share;
}

// The sums of C and D are floats, pairs of binary16, doubles or integers.
template <class T> constexpr int per_register = is<T, f16> ? 2 : 1;

template <class C, int Length> HIPIFY_INTRINSIC auto sum_at(const cell<word<C>> (&c)[Length], int index) {
  if constexpr (is<C, f16>) return matrix::real_at<format::f16>(c[index / 2], index % 2);
  else return C(c[index].value);
}

template <class D, class Sum, int Length> HIPIFY_INTRINSIC auto packed(const Sum (&sums)[Length]) {
  cells<word<D>, Length / per_register<D>> d;
#pragma unroll
  for (int i = 0; i < Length / per_register<D>; ++i) {
    if constexpr (is<D, f16>) d.at[i] = pack<uint32_t>({encoded<f16, 0>(sums[2 * i]), encoded<f16, 0>(sums[2 * i + 1])});
    else d.at[i] = sums[i];
  }
  return d;
}

// Eight lanes name the rows of each 8x8 matrix, which are always in shared memory.
template <flags F> HIPIFY_INTRINSIC uint32_t own_row(address at) {
  return uint32_t((F & in_shared ? at.base : cvta_to<in_shared>(at.base).value) + at.bytes);
}

// Where the caller's word of a matrix lies. One exchange brings each quad its row of all four matrices.
template <flags F> HIPIFY_INTRINSIC auto word_addresses(address at) {
  const uint32_t row = from_lane(own_row<F>(at), lane() % count<F> * 8 + lane() / 4);
  cells<uint32_t, count<F>> words;
#pragma unroll
  for (int i = 0; i < count<F>; ++i) words.at[i] = hipify::detail::from_quad_member(row, i) + lane() % 4 * 4;
  return words;
}

// Transposes the 2 by 2 elements that a lane and its place in the neighbouring quad hold.
HIPIFY_INTRINSIC uint32_t transposed_with_next_quad(uint32_t word) {
  return __builtin_amdgcn_perm(hipify::detail::from_across<4>(word), word, lane() & 4 ? 0x03020706 : 0x05040100);
}

// Two lanes need the same two words of a transposed matrix. Each fetches one, from this row and word.
HIPIFY_INTRINSIC uint32_t transposed_row() { return lane() % 4 * 2 + lane() / 4 % 2; }
HIPIFY_INTRINSIC uint32_t transposed_word() { return lane() / 8; }

}  // namespace detail

// Every shape but m8n8k4 of binary16. The numbers of registers tell m and k.
template <class D, class A, class B, class C, flags F = 0, int NA, int NB, int NC>
HIPIFY_MATRIX_INLINE auto mma(const reg<detail::word<A>> (&a)[NA], const reg<detail::word<B>> (&b)[NB],
                          const reg<detail::word<C>> (&c)[NC]) {
  using namespace detail;
  constexpr int blocks = NA / NB;
  matrix::sum_of<format_of<A, F>> sums[2 * blocks];
#pragma unroll
  for (int i = 0; i < 2 * blocks; ++i) sums[i] = sum_at<C>(c, i);
  const auto d = matrix::multiply_add(operand_in<format_of<A, F>, blocks>(a), operand_in<format_of<B, F>, 1>(b),
                                      num::bit_cast<matrix::result<matrix::sum_of<format_of<A, F>>, blocks, 1>>(sums), F & satfinite);
  __builtin_memcpy(sums, &d, sizeof sums);
  return packed<D>(sums);
}

enum layout { row_major, col_major };

// Volta's shape: four products, each on a quad of the low half of the warp and its equivalent in the high half.
template <layout A, layout B, class D, int NC>
HIPIFY_MATRIX_INLINE auto mma_m8n8k4(const reg<uint32_t> (&a)[2], const reg<uint32_t> (&b)[2],
                                 const reg<detail::word<D>> (&c)[NC]) {
  using namespace detail;
  // Element k of a row of A or a column of B, which one lane holds or four share.
  const auto fetch = [](const reg<uint32_t>(&x)[2], bool one_lane, uint32_t line, uint32_t k) {
    const uint32_t source = (lane() & 12) + line / 4 * 16 + (one_lane ? line % 4 : k), at = one_lane ? k : line % 4;
    return value_of<f16>(uint16_t(from_lane(pack<uint64_t>({x[0], x[1]}).value, source) >> 16 * at));
  };
  float sums[8];
#pragma unroll
  for (uint32_t i = 0; i < 8; ++i) {
    const uint32_t row = lane() / 16 * 4 + (is<D, f16> ? lane() % 4 : (lane() & 1) + (i & 2));
    const uint32_t column = is<D, f16> ? i : (i & 5) + (lane() & 2);
    sums[i] = sum_at<D>(c, i);
#pragma unroll
    for (uint32_t k = 0; k < 4; ++k)
      sums[i] = __builtin_fmaf(fetch(a, A == row_major, row, k), fetch(b, B == col_major, column, k), sums[i]);
  }
  return packed<D>(sums);
}

HIPIFY_INTRINSIC reg<uint32_t> movmatrix(reg<uint32_t> a) {
  using namespace detail;
  return transposed_with_next_quad(from_lane(a.value, 4 * transposed_row() + transposed_word()));
}

// A lane reads what others stored, and no lane may go on to overwrite it, so each end is a barrier for the warp.
template <flags F = 0> HIPIFY_MATRIX_INLINE auto ldmatrix(address at) {
  using namespace detail;
  regs<uint32_t, count<F>> matrices, words;
  hipify_syncwarp();
  if constexpr (!(F & trans)) words = word_addresses<F>(at);
#pragma unroll
  for (int i = 0; i < count<F>; ++i) {
    if constexpr (F & trans) words.at[i] = from_lane(own_row<F>(at), 8 * i + transposed_row()) + 4 * transposed_word();
    matrices.at[i] = ld<uint32_t, in_shared>(words.at[i]);
  }
  hipify_syncwarp();
#pragma unroll
  for (int i = 0; i < (F & trans ? count<F> : 0); ++i) matrices.at[i] = transposed_with_next_quad(matrices.at[i]);
  return result(matrices);
}

template <flags F = 0, int Length> HIPIFY_MATRIX_INLINE void stmatrix(address at, const reg<uint32_t> (&matrices)[Length]) {
  const auto words = detail::word_addresses<F>(at);
  hipify_syncwarp();
#pragma unroll
  for (int i = 0; i < Length; ++i) st<uint32_t, in_shared>(words.at[i], F & trans ? movmatrix(matrices[i]) : matrices[i]);
  hipify_syncwarp();
}

}  // namespace hipify_ptx
#endif

#endif
