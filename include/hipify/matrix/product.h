// A warp's matrix product, on the GPU's matrix unit where that can do it.
#ifndef HIPIFY_MATRIX_PRODUCT_H
#define HIPIFY_MATRIX_PRODUCT_H

#include "cdna.h"
#include "rdna.h"
#include "shuffles.h"

#if defined(__HIP__)
namespace hipify::detail::matrix {

// A sum of products plus its addend. The sum started from +0, so adding a zero can't change it.
template <class Sum> HIPIFY_INTRINSIC Sum plus(Sum sum, Sum addend, bool saturate) {
  if constexpr (std::is_same_v<Sum, int>) return saturate ? __builtin_elementwise_add_sat(sum, addend) : sum + unsigned(addend);
  else return __builtin_constant_p(addend) && addend == 0 ? sum : sum + addend;
}

template <class Sum, int P, int Q>
HIPIFY_INTRINSIC result<Sum, P, Q> plus(result<Sum, P, Q> sums, const result<Sum, P, Q>& addends, bool saturate) {
#pragma unroll
  for (int i = 0; i < 2 * P * Q; ++i) {
    Sum& sum = sums.at[i / 2 / P][i / 2 % P][i % 2];
    sum = plus(sum, addends.at[i / 2 / P][i / 2 % P][i % 2], saturate);
  }
  return sums;
}

// An integer saturates once, so the addends come last where it may. Doubles start from them, as on NVIDIA.
template <format A, format B, int P, int Q, int Depth>
HIPIFY_MATRIX_INLINE result<sum_of<A>, P, Q> multiply_add(const operand<A, P, Depth>& major, const operand<B, Q, Depth>& minor,
                                                          result<sum_of<A>, P, Q> addends, bool saturate,
                                                          [[maybe_unused]] company other_warp = company::unknown) {
  result<sum_of<A>, P, Q> sums = saturate ? result<sum_of<A>, P, Q>{} : addends;
#if HIPIFY_MFMA || HIPIFY_WMMA
  if constexpr (has_unit<A>) {
    // Asking twice keeps these from becoming the arms of one branch, which would need the sums in two sets of registers.
    if (unit_is_usable(other_warp)) sums = plus(multiply_on_unit(major, minor), sums, false);
    if (!unit_is_usable(other_warp)) add_by_loop(major, minor, sums);
  } else
#endif
    add_by_shuffles(major, minor, sums);
  return saturate ? plus(sums, addends, true) : sums;
}

}  // namespace hipify::detail::matrix
#endif

#endif
