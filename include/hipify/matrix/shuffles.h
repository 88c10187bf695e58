// A warp's matrix product by shuffles and ordinary arithmetic, for where no matrix unit can do it.
#ifndef HIPIFY_MATRIX_SHUFFLES_H
#define HIPIFY_MATRIX_SHUFFLES_H

#include "../device/integer.h"
#include "operands.h"

#if defined(__HIP__)
namespace hipify::detail::matrix {

template <format F> using byte_of = std::conditional_t<F == format::s8, signed char, unsigned char>;

// Adds the products of two words' elements to a sum.
template <format A, format B> HIPIFY_INTRINSIC sum_of<A> dot(word_of<A> a, word_of<B> b, sum_of<A> sum) {
  // Contraction would make v_dot2 of this, which flushes subnormal halves on gfx90a.
#pragma clang fp contract(off)
  if constexpr (A == format::f64) {
    return __builtin_fma(a, b, sum);
  } else if constexpr (is_bit<A>) {
    return sum + __builtin_popcount(A == format::b1_and ? a & b : a ^ b);
  } else if constexpr (is_fp8<A> || is_nibble<A>) {
    sum = dot<wider<A>, wider<B>>(widened<A>(a, false), widened<B>(b, false), sum);
    return dot<wider<A>, wider<B>>(widened<A>(a, true), widened<B>(b, true), sum);
  } else if constexpr (is_byte<A>) {
    if constexpr (A != B) return num::dot<byte_of<A>, byte_of<B>>(a, b, unsigned(sum));
    else if constexpr (A == format::s8) return hipify_dp4a(int(a), int(b), sum);
    else return hipify_dp4a(a, b, unsigned(sum));
  } else {
#pragma unroll
    for (int i = 0; i < reals_per_word<A>; ++i) sum = __builtin_fmaf(real_at<A>(a, i), real_at<B>(b, i), sum);
    return sum;
  }
}

template <class Word> HIPIFY_INTRINSIC Word read_quad_member(Word value, int member) {
  return move_words(value, [member](int word) { return from_quad_member(word, member); });
}

// Adds the terms that one member of each quad holds in one word. `own_quad` fetches that member's word.
template <format A, format B, int P, int Q, int Depth, class Fetch>
HIPIFY_INTRINSIC void add_terms(const operand<A, P, Depth>& major, const operand<B, Q, Depth>& minor, unsigned word,
                                unsigned member, Fetch own_quad, result<sum_of<A>, P, Q>& sums) {
  const unsigned first_source = (wavefront_lane() & 32) + wavefront_lane() % 4 * 8 + member;
  word_of<A> lines[P];
#pragma unroll
  for (int p = 0; p < P; ++p) lines[p] = own_quad(word_at(major.blocks[p], word));
#pragma unroll
  for (int at = 0; at < 2 * Q; ++at) {
    const auto crossing = read_wavefront_lane(word_at(minor.blocks[at / 2], word), first_source + at % 2 * 4);
#pragma unroll
    for (int p = 0; p < P; ++p) sums.at[at / 2][p][at % 2] = dot<A, B>(lines[p], crossing, sums.at[at / 2][p][at % 2]);
  }
}

// The terms come in the order of k, so that doubles round as on NVIDIA.
template <format A, format B, int P, int Q, int Depth>
HIPIFY_INTRINSIC void add_by_shuffles(const operand<A, P, Depth>& major, const operand<B, Q, Depth>& minor,
                                      result<sum_of<A>, P, Q>& sums) {
#pragma unroll
  for (int k = 0; k < 4 * Depth; ++k)
    add_terms(major, minor, k / 4, k % 4, [k](word_of<A> word) { return read_quad_member(word, k % 4); }, sums);
}

// The same in little code, for a path that is seldom taken.
template <format A, format B, int P, int Q, int Depth>
HIPIFY_INTRINSIC void add_by_loop(const operand<A, P, Depth>& major, const operand<B, Q, Depth>& minor,
                                  result<sum_of<A>, P, Q>& sums) {
#pragma nounroll
  for (unsigned k = 0; k < 4 * Depth; ++k) {
    const auto own_quad = [k](unsigned word) { return read_wavefront_lane(word, (wavefront_lane() & ~3u) + k % 4); };
    add_terms(major, minor, k / 4, k % 4, own_quad, sums);
  }
}

}  // namespace hipify::detail::matrix
#endif

#endif
