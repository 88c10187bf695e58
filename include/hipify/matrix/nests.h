// Lets a nest of loops ask once whether both warps of a 64-lane wavefront are there, and not at each product.
#ifndef HIPIFY_MATRIX_NESTS_H
#define HIPIFY_MATRIX_NESTS_H

#include "../wmma/choice.h"
#include "product.h"

#if defined(__HIP__)
namespace hipify::detail::matrix {

// Stands for one look at the wavefront before the nest. It is given whatever decides the way through the nest, and holds
// for as long as those values are constants, which can't part two warps.
struct wavefront_check {
  company other_warp = company::unknown;

  template <class T> HIPIFY_INTRINSIC T operator()(T value) {
    if (other_warp == company::present && !__builtin_constant_p(value)) other_warp = company::unknown;
    return value;
  }
};

template <class Nest> HIPIFY_INTRINSIC void with_one_check(Nest nest) {
#if HIPIFY_MFMA && !HIPIFY_ROCWMMA && defined(__OPTIMIZE__)
  if (!unit_is_usable()) nest(wavefront_check{company::absent});
  if (unit_is_usable()) nest(wavefront_check{company::present});
#else
  nest(wavefront_check{});
#endif
}

}  // namespace hipify::detail::matrix

#define HIPIFY_BEGIN_PRODUCTS \
  ::hipify::detail::matrix::with_one_check([&](::hipify::detail::matrix::wavefront_check hipify_check) __attribute__((always_inline)) {
#define HIPIFY_END_PRODUCTS });
#endif

#endif
