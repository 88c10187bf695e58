// Fragments whose elements no code names, so that they can have the layout of the GPU's matrix unit.
//
// hipify-rs declares such a variable as `unseen<T>`. That is T itself for every other shape and GPU.
#ifndef HIPIFY_WMMA_UNSEEN_H
#define HIPIFY_WMMA_UNSEEN_H

#include "../matrix/nests.h"
#include "../matrix/tiles.h"
#include "native.h"
#include "operations.h"

#if defined(__HIP__)
namespace hipify::detail::matrix {

template <class T> struct unseen_form {
  using type = T;
};

// A product's last argument, which only integers take.
template <class Sum> constexpr bool saturates() { return false; }
template <class Sum> constexpr bool saturates(bool saturate) {
  static_assert(std::is_same_v<Sum, int>, "CUDA has no product of these types");
  return saturate;
}

}  // namespace hipify::detail::matrix

namespace hipify_nvcuda::wmma {

template <class T> using unseen = typename hipify::detail::matrix::unseen_form<T>::type;

using hipify::detail::matrix::wavefront_check;

template <int M, int N, int K, class D, class T, class LayoutA, class B, class C, class... Saturate>
HIPIFY_INTRINSIC void mma_sync([[maybe_unused]] const wavefront_check& check, fragment<accumulator, M, N, K, D>& d,
                               const fragment<matrix_a, M, N, K, T, LayoutA>& a, const B& b, C& c, Saturate... saturate) {
#if HIPIFY_ROCWMMA
  mma_sync(d, a, b, c, saturate...);
#else
  namespace matrix = hipify::detail::matrix;
  matrix::multiply_fragments<matrix::format_of<T>>(d, a, b, c, matrix::saturates<D>(saturate...), check.other_warp);
#endif
}

}  // namespace hipify_nvcuda::wmma

#if (HIPIFY_MFMA || HIPIFY_WMMA) && !HIPIFY_ROCWMMA
namespace hipify_nvcuda::wmma {

template <class Use, class T, class Layout> struct unseen_operand {
  static constexpr bool is_a = std::is_same_v<Use, matrix_a>;
  using layout = hipify::detail::matrix::tile_layout<hipify::detail::matrix::format_of<T>, is_a>;
  hipify::detail::matrix::tile<hipify::detail::matrix::format_of<T>, is_a> tile;
};

// Halves are held as the floats that they equal.
template <class T> struct unseen_accumulator {
  using sum = std::conditional_t<std::is_same_v<T, int>, int, float>;
  hipify::detail::matrix::vector<sum, 8> sums;
};

}  // namespace hipify_nvcuda::wmma

namespace hipify::detail::matrix {

template <class Use, class T, class Layout> struct unseen_form<api::fragment<Use, 16, 16, 16, T, Layout>> {
  using type = std::conditional_t<std::is_same_v<Use, api::accumulator>, api::unseen_accumulator<T>, api::unseen_operand<Use, T, Layout>>;
};
template <class T, size_t Count> struct unseen_form<T[Count]> {
  using type = typename unseen_form<T>::type[Count];
};

// Sets each of a lane's runs to the elements that `read` puts in an array.
template <class Use, class T, class Layout, class Read>
HIPIFY_INTRINSIC void set_runs(api::unseen_operand<Use, T, Layout>& target, Read read) {
  using layout = typename api::unseen_operand<Use, T, Layout>::layout;
#pragma unroll
  for (int index = 0; index < layout::runs; ++index) {
    const run own = layout::run_at(index);
    vector<num::Word<T>, layout::length> elements;
    read(own, elements);
    const auto words = __builtin_bit_cast(vector<unsigned, layout::words>, elements);
#pragma unroll
    for (int i = 0; i < layout::words; ++i) target.tile.blocks[index].words[i] = own.is_blank ? 0 : words[i];
  }
}

HIPIFY_INTRINSIC size_t offset_of_sum(int index, unsigned stride, api::layout_t order) {
  const unsigned row = first_row_of_sums() + index, column = column_of_sums();
  return order == api::mem_row_major ? size_t{row} * stride + column : size_t{column} * stride + row;
}

template <class D, class T, class LayoutA, class LayoutB, class C>
HIPIFY_INTRINSIC auto unseen_product(const api::unseen_operand<api::matrix_a, T, LayoutA>& a,
                                     const api::unseen_operand<api::matrix_b, T, LayoutB>& b, const api::unseen_accumulator<C>& c,
                                     company other_warp) {
  static_assert(accumulates_in<T, C>() && accumulates_in<T, D>(), "CUDA has no product of these types");
  const auto sums = add_tiles<format_of<T>>(a.tile, b.tile, c.sums, other_warp);
  if constexpr (!std::is_same_v<D, __half>) return sums;
  else return __builtin_convertvector(__builtin_convertvector(sums, vector<_Float16, 8>), vector<float, 8>);
}

}  // namespace hipify::detail::matrix

namespace hipify_nvcuda::wmma {

template <class Use, class T, class Layout>
HIPIFY_INTRINSIC void fill_fragment(unseen_operand<Use, T, Layout>& target, const hipify::detail::matrix::given<T>& value) {
  hipify::detail::matrix::set_runs(target, [&](auto, auto& elements) { elements = hipify::detail::num::bits(value); });
}

template <class T> HIPIFY_INTRINSIC void fill_fragment(unseen_accumulator<T>& target, const hipify::detail::matrix::given<T>& value) {
  target.sums = hipify::detail::matrix::converted<typename unseen_accumulator<T>::sum>(value);
}

// CUDA has a tile's lines start at multiples of 16 bytes.
template <class Use, class T, class Layout>
HIPIFY_INTRINSIC void load_matrix_sync(unseen_operand<Use, T, Layout>& target, const hipify::detail::matrix::given<T>* tile,
                                       unsigned stride) {
  namespace matrix = hipify::detail::matrix;
  using Target = unseen_operand<Use, T, Layout>;
  hipify_syncwarp();
  matrix::set_runs(target, [=](matrix::run own, auto& elements) {
    if constexpr (Target::is_a == std::is_same_v<Layout, row_major>) {
      const void* first = tile + size_t{own.line} * stride + own.start;
      __builtin_memcpy(&elements, __builtin_assume_aligned(first, sizeof elements < 16 ? 8 : 16), sizeof elements);
    } else {
#pragma unroll
      for (int i = 0; i < Target::layout::length; ++i)
        elements[i] = hipify::detail::num::bits(tile[size_t{own.start + i} * stride + own.line]);
    }
  });
  hipify_syncwarp();
}

template <class T>
HIPIFY_INTRINSIC void load_matrix_sync(unseen_accumulator<T>& target, const hipify::detail::matrix::given<T>* tile, unsigned stride,
                                       layout_t order) {
  namespace matrix = hipify::detail::matrix;
  hipify_syncwarp();
#pragma unroll
  for (int i = 0; i < 8; ++i)
    target.sums[i] = matrix::converted<typename unseen_accumulator<T>::sum>(tile[matrix::offset_of_sum(i, stride, order)]);
  hipify_syncwarp();
}

template <class T>
HIPIFY_INTRINSIC void store_matrix_sync(hipify::detail::matrix::given<T>* tile, const unseen_accumulator<T>& source, unsigned stride,
                                        layout_t order) {
  namespace matrix = hipify::detail::matrix;
  hipify_syncwarp();
#pragma unroll
  for (int i = 0; i < 8; ++i) tile[matrix::offset_of_sum(i, stride, order)] = matrix::converted<T>(source.sums[i]);
  hipify_syncwarp();
}

template <class D, class T, class LayoutA, class LayoutB, class C, class... Saturate>
HIPIFY_INTRINSIC void mma_sync(const wavefront_check& check, unseen_accumulator<D>& d, const unseen_operand<matrix_a, T, LayoutA>& a,
                               const unseen_operand<matrix_b, T, LayoutB>& b, const unseen_accumulator<C>& c, Saturate... last) {
  namespace matrix = hipify::detail::matrix;
  [[maybe_unused]] const bool saturate = matrix::saturates<D>(last...);
  if constexpr (std::is_same_v<D, int>) {
    const auto sums = matrix::unseen_product<D>(a, b, saturate ? unseen_accumulator<C>{} : c, check.other_warp);
    d.sums = saturate ? __builtin_elementwise_add_sat(sums, c.sums) : sums;
  } else {
    d.sums = matrix::unseen_product<D>(a, b, c, check.other_warp);
  }
}

template <class D, class A, class B, class C, class... Saturate>
HIPIFY_INTRINSIC void mma_sync(unseen_accumulator<D>& d, const A& a, const B& b, const C& c, Saturate... saturate) {
  mma_sync(wavefront_check{}, d, a, b, c, saturate...);
}

}  // namespace hipify_nvcuda::wmma
#endif
#endif

#endif
