// A warp's matrix product, on the GPU's matrix unit where that can do it.
#ifndef HIPIFY_MATRIX_PRODUCT_H
#define HIPIFY_MATRIX_PRODUCT_H

#include "cdna.h"
#include "rdna.h"
#include "shuffles.h"

#if defined(__HIP__)
namespace hipify::detail::matrix {

template <format A, format B, int P, int Q, int Depth>
HIPIFY_INTRINSIC result<sum_of<A>, P, Q> multiply(const operand<A, P, Depth>& major, const operand<B, Q, Depth>& minor) {
  result<sum_of<A>, P, Q> sums{};
#if HIPIFY_MFMA || HIPIFY_WMMA
  if constexpr (has_unit<A>) {
    if (unit_is_usable()) return multiply_on_unit(major, minor);
    add_by_loop(major, minor, sums);
    return sums;
  }
#endif
  add_by_shuffles(major, minor, sums);
  return sums;
}

// A sum of products plus its addend. The sum started from +0, so adding a zero can't change it.
template <class Sum> HIPIFY_INTRINSIC Sum plus(Sum sum, Sum addend, bool saturate) {
  if constexpr (std::is_same_v<Sum, int>) return saturate ? __builtin_elementwise_add_sat(sum, addend) : sum + unsigned(addend);
  else return __builtin_constant_p(addend) && addend == 0 ? sum : sum + addend;
}

// The product plus the addends. They come last, so that an integer saturates once. Only doubles start from them, as
// on NVIDIA.
template <format A, format B, int P, int Q, int Depth>
HIPIFY_MATRIX_INLINE result<sum_of<A>, P, Q> multiply_add(const operand<A, P, Depth>& major, const operand<B, Q, Depth>& minor,
                                                          result<sum_of<A>, P, Q> sums, bool saturate) {
  if constexpr (A == format::f64) {
    add_by_shuffles(major, minor, sums);
  } else {
    const auto product = multiply(major, minor);
#pragma unroll
    for (int i = 0; i < 2 * P * Q; ++i) {
      auto& sum = sums.at[i / 2 / P][i / 2 % P][i % 2];
      sum = plus(product.at[i / 2 / P][i / 2 % P][i % 2], sum, saturate);
    }
  }
  return sums;
}

}  // namespace hipify::detail::matrix
#endif

#endif
