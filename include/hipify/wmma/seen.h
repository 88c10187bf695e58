// Shows an accumulator of unseen.h in NVIDIA's layout, to code that names its elements. The whole warp takes part.
#ifndef HIPIFY_WMMA_SEEN_H
#define HIPIFY_WMMA_SEEN_H

#include "unseen.h"

#if defined(__HIP__)
namespace hipify::detail::matrix {

// The type that a variable was declared with, and the copies between the two.
template <class T> struct sight {
  using type = T;
  static HIPIFY_INTRINSIC void show(T& to, const T& from) { to = from; }
  static HIPIFY_INTRINSIC void hide(T& to, const T& from) { to = from; }
};

template <class T, size_t Count> struct sight<T[Count]> {
  using type = typename sight<T>::type[Count];
  static HIPIFY_INTRINSIC void show(type& to, const T (&from)[Count]) {
#pragma unroll
    for (size_t i = 0; i < Count; ++i) sight<T>::show(to[i], from[i]);
  }
  static HIPIFY_INTRINSIC void hide(T (&to)[Count], const type& from) {
#pragma unroll
    for (size_t i = 0; i < Count; ++i) sight<T>::hide(to[i], from[i]);
  }
};

#if (HIPIFY_MFMA || HIPIFY_WMMA) && !HIPIFY_ROCWMMA
template <class T> struct sight<api::unseen_accumulator<T>> {
  using type = api::fragment<api::accumulator, 16, 16, 16, T>;
  using sum = typename api::unseen_accumulator<T>::sum;
  static HIPIFY_INTRINSIC void show(type& to, const api::unseen_accumulator<T>& from) {
    const auto sums = by_quads(from.sums);
#pragma unroll
    for (int i = 0; i < 8; ++i) to.x[i] = converted<T>(sums.at[i / 4][i / 2 % 2][i % 2]);
  }
  static HIPIFY_INTRINSIC void hide(api::unseen_accumulator<T>& to, const type& from) {
    result<sum, 2, 2> sums;
#pragma unroll
    for (int i = 0; i < 8; ++i) sums.at[i / 4][i / 2 % 2][i % 2] = converted<sum>(from.x[i]);
    to.sums = by_columns(sums);
  }
};
#endif

template <class T, bool HidesAgain> struct seen {
  T& variable;
  typename sight<T>::type value;
  HIPIFY_INTRINSIC seen(T& source) : variable(source) { sight<T>::show(value, variable); }
  HIPIFY_INTRINSIC ~seen() {
    if (HidesAgain) sight<T>::hide(variable, value);
  }
};

}  // namespace hipify::detail::matrix

#define HIPIFY_SHOW(name, hides_again)                                                  \
  ::hipify::detail::matrix::seen<decltype(name), hides_again> hipify_seen_##name(name); \
  [[maybe_unused]] auto& name = hipify_seen_##name.value;

// To the end of the block, the name stands for the sums in NVIDIA's layout. The second form then takes them back.
#define HIPIFY_SEE(name) HIPIFY_SHOW(name, false)
#define HIPIFY_SEE_BRIEFLY(name) HIPIFY_SHOW(name, true)
#endif

#endif
