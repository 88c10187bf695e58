// Filling, loading, storing and multiplying fragments.
#ifndef HIPIFY_WMMA_OPERATIONS_H
#define HIPIFY_WMMA_OPERATIONS_H

#include "choice.h"

#if defined(__HIP__) && !HIPIFY_ROCWMMA
#include "../matrix/product.h"
#include "fragment.h"

namespace hipify::detail::matrix {

// Keeps a parameter out of deduction, so that its argument may convert.
template <class T> using given = typename std::enable_if<true, T>::type;

// Tiles of elements narrower than a byte are untyped in memory.
template <class T> using in_memory = std::conditional_t<(element<T>::bits < 8), void, typename element<T>::stored>;

// The word of an operand that starts at an element of a line. Along a line, elements are adjacent or a stride apart.
template <class T, bool Adjacent>
__device__ __forceinline__ auto load_word(const void* tile, size_t stride, unsigned line, unsigned start) {
  using stored = typename element<T>::stored;
  constexpr int count = element<T>::per_word / element<T>::per_stored;
  const stored* values = static_cast<const stored*>(tile);
  typename element<T>::word word;
  if constexpr (Adjacent) {
    const void* first = values + (line * stride + start) / element<T>::per_stored;
    __builtin_memcpy(&word, __builtin_assume_aligned(first, sizeof(word)), sizeof(word));
  } else {
    static_assert(element<T>::bits >= 8, "below 8 bits, matrix_a is row_major and matrix_b is col_major");
#pragma unroll
    for (int i = 0; i < count; ++i)
      __builtin_memcpy(reinterpret_cast<stored*>(&word) + i, values + (start + i) * stride + line, sizeof(stored));
  }
  return word;
}

template <format As, class Use, int M, int N, int K, class T, class Layout>
__device__ __forceinline__ auto share_of(const api::fragment<Use, M, N, K, T, Layout>& source) {
  using layout = operand_layout<Use, M, N, K, T>;
  typename element<T>::word words[layout::blocks * layout::depth];
  __builtin_memcpy(words, source.x, sizeof(words));
  operand<As, layout::blocks, layout::depth> share;
#pragma unroll
  for (int block = 0; block < layout::blocks; ++block)
#pragma unroll
    for (int word = 0; word < layout::depth; ++word) share.blocks[block].words[word] = words[layout::word_index(block, word)];
  return share;
}

// By name, since a project may switch off the implicit conversions of __half.
template <class To, class From> __device__ __forceinline__ To converted(From value) {
  if constexpr (std::is_same_v<To, From>) return value;
  else if constexpr (std::is_same_v<To, __half>) return __float2half_rn(value);
  else return __half2float(value);
}

// d = a b + c.
template <format As, int M, int N, int K, class D, class A, class B, class C>
__device__ __forceinline__ void multiply_fragments(api::fragment<api::accumulator, M, N, K, D>& d, const A& a, const B& b,
                                                   const api::fragment<api::accumulator, M, N, K, C>& c, bool saturate,
                                                   company other_warp = company::unknown) {
  using layout = result_layout<M, N>;
  result<sum_of<As>, layout::major_blocks, layout::minor_blocks> sums;
#pragma unroll
  for (int i = 0; i < layout::elements; ++i)
    sums.at[layout::minor_block(i)][layout::major_block(i)][i % 2] = converted<sum_of<As>>(c.x[i]);
  if constexpr (layout::rows_are_major) sums = multiply_add(share_of<As>(a), share_of<As>(b), sums, saturate, other_warp);
  else sums = multiply_add(share_of<As>(b), share_of<As>(a), sums, saturate, other_warp);
#pragma unroll
  for (int i = 0; i < layout::elements; ++i) d.x[i] = converted<D>(sums.at[layout::minor_block(i)][layout::major_block(i)][i % 2]);
}

template <class T>
constexpr format format_of = is_one_of<T, double>           ? format::f64
                             : is_one_of<T, tf32>           ? format::tf32
                             : is_one_of<T, __half>         ? format::f16
                             : is_one_of<T, __hip_bfloat16> ? format::bf16
                             : is_one_of<T, signed char>    ? format::s8
                             : is_one_of<T, unsigned char>  ? format::u8
                             : is_one_of<T, s4>             ? format::s4
                             : is_one_of<T, u4>             ? format::u4
                                                            : format::b1_and;

template <class T, class Sum> constexpr bool accumulates_in() {
  if (is_one_of<Sum, __half>) return is_one_of<T, __half>;
  return is_one_of<Sum, sum_of<format_of<T>>> && !is_one_of<T, b1>;
}

}  // namespace hipify::detail::matrix

namespace hipify_nvcuda::wmma {

template <class Use, int M, int N, int K, class T, class Layout>
__device__ __forceinline__ void fill_fragment(fragment<Use, M, N, K, T, Layout>& target,
                                              const typename hipify::detail::matrix::element<T>::stored& value) {
  using element = hipify::detail::matrix::element<T>;
#pragma unroll
  for (auto& place : target.x) {
    if constexpr (element::bits >= 8) {
      place = value;
    } else {
      constexpr unsigned mask = (1u << element::bits) - 1;
      place = (value & mask) * (~0u / mask);
    }
  }
}

template <class Use, int M, int N, int K, class T, class Layout>
__device__ __forceinline__ void load_matrix_sync(fragment<Use, M, N, K, T, Layout>& target,
                                                 const hipify::detail::matrix::in_memory<T>* tile, unsigned stride) {
  namespace matrix = hipify::detail::matrix;
  static_assert(!std::is_same_v<Use, accumulator>, "an accumulator is loaded with mem_row_major or mem_col_major");
  using layout = matrix::operand_layout<Use, M, N, K, T>;
  using element = matrix::element<T>;
  constexpr bool adjacent = layout::is_a == std::is_same_v<Layout, row_major>;
  constexpr int count = layout::blocks * layout::depth;
  const unsigned lane = matrix::own_lane();
  typename element::word words[layout::elements / element::per_word];
  hipify_syncwarp();
#pragma unroll
  for (int i = 0; i < count; ++i) {
    const int block = i / layout::depth, word = i % layout::depth;
    const unsigned line = 8 * block + lane / 4, start = (4 * word + lane % 4) * element::per_word;
    words[layout::word_index(block, word)] = matrix::load_word<T, adjacent>(tile, stride, line, start);
  }
  hipify_syncwarp();
#pragma unroll
  for (int i = count; i < layout::elements / element::per_word; ++i) words[i] = words[i % count];
  __builtin_memcpy(static_cast<void*>(target.x), words, sizeof(words));
}

template <int M, int N, int K, class T>
__device__ __forceinline__ void load_matrix_sync(fragment<accumulator, M, N, K, T>& target,
                                                 const hipify::detail::matrix::given<T>* tile, unsigned stride,
                                                 layout_t order) {
  namespace matrix = hipify::detail::matrix;
  using layout = matrix::result_layout<M, N>;
  hipify_syncwarp();
#pragma unroll
  for (int i = 0; i < layout::elements; ++i) target.x[i] = tile[layout::offset(i, matrix::own_lane(), stride, order)];
  hipify_syncwarp();
}

template <int M, int N, int K, class T>
__device__ __forceinline__ void store_matrix_sync(hipify::detail::matrix::given<T>* tile,
                                                  const fragment<accumulator, M, N, K, T>& source, unsigned stride,
                                                  layout_t order) {
  namespace matrix = hipify::detail::matrix;
  using layout = matrix::result_layout<M, N>;
  hipify_syncwarp();
#pragma unroll
  for (int i = 0; i < layout::elements; ++i) tile[layout::offset(i, matrix::own_lane(), stride, order)] = source.x[i];
  hipify_syncwarp();
}

template <int M, int N, int K, class D, class T, class LayoutA, class LayoutB, class C>
__device__ __forceinline__ void mma_sync(fragment<accumulator, M, N, K, D>& d,
                                         const fragment<matrix_a, M, N, K, T, LayoutA>& a,
                                         const fragment<matrix_b, M, N, K, T, LayoutB>& b,
                                         const fragment<accumulator, M, N, K, C>& c) {
  namespace matrix = hipify::detail::matrix;
  static_assert(matrix::accumulates_in<T, C>() && matrix::accumulates_in<T, D>(), "CUDA has no product of these types");
  matrix::multiply_fragments<matrix::format_of<T>>(d, a, b, c, false);
}

template <int M, int N, int K, class T, class LayoutA, class LayoutB>
__device__ __forceinline__ void mma_sync(fragment<accumulator, M, N, K, int>& d,
                                         const fragment<matrix_a, M, N, K, T, LayoutA>& a,
                                         const fragment<matrix_b, M, N, K, T, LayoutB>& b,
                                         const fragment<accumulator, M, N, K, int>& c, bool saturate) {
  namespace matrix = hipify::detail::matrix;
  static_assert(matrix::accumulates_in<T, int>(), "CUDA has no product of these types");
  matrix::multiply_fragments<matrix::format_of<T>>(d, a, b, c, saturate);
}

template <int M, int N, int K>
__device__ __forceinline__ void bmma_sync(fragment<accumulator, M, N, K, int>& d,
                                          const fragment<matrix_a, M, N, K, experimental::precision::b1, row_major>& a,
                                          const fragment<matrix_b, M, N, K, experimental::precision::b1, col_major>& b,
                                          const fragment<accumulator, M, N, K, int>& c,
                                          experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                                          experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  namespace matrix = hipify::detail::matrix;
  if (operation == experimental::bmmaBitOpXOR) matrix::multiply_fragments<matrix::format::b1_xor>(d, a, b, c, false);
  else matrix::multiply_fragments<matrix::format::b1_and>(d, a, b, c, false);
}

}  // namespace hipify_nvcuda::wmma

#endif
#endif
