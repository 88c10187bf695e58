// HIP's element-wise operators, for code that was written for AMD and counts on them.
//
// One operand of each needs a conversion, so any operator of the project's that fits is a better match.
#ifndef HIPIFY_VECTOR_OPERATORS_H
#define HIPIFY_VECTOR_OPERATORS_H

#if defined(__cplusplus) && !defined(__HIPCC_RTC__)
extern "C++" {
#include <type_traits>

// Only declared, since the file may also serve a build that has no ROCm.
template <class Element, unsigned Length> struct HIP_vector_type;

#if defined(__HIP__)
#define HIPIFY_ELEMENTWISE __attribute__((host, device, always_inline)) inline
#else
#define HIPIFY_ELEMENTWISE inline
#endif

namespace hipify {
namespace detail {

// A number that stands for each element, or where `TakesVector` holds also a vector.
template <class Element, unsigned Length, bool TakesVector> struct Operand {
  using Vector = HIP_vector_type<Element, Length>;
  using Converted = Operand;
  Vector vector;

  template <class From, typename std::enable_if<TakesVector && std::is_same<From, Vector>::value, int>::type = 0>
  HIPIFY_ELEMENTWISE Operand(const From& whole) : vector(whole) {}

  template <class From, typename std::enable_if<std::is_arithmetic<From>::value, int>::type = 0>
  HIPIFY_ELEMENTWISE Operand(From number) : vector() {
    for (unsigned at = 0; at < Length; ++at) vector[at] = static_cast<Element>(number);
  }
};

template <class Element, unsigned Length> using Left = typename Operand<Element, Length, false>::Converted;
template <class Element, unsigned Length> using Right = typename Operand<Element, Length, true>::Converted;

}  // namespace detail
}  // namespace hipify

#define HIPIFY_OVER_VECTORS template <class Element, unsigned Length> HIPIFY_ELEMENTWISE
#define HIPIFY_ANY_VECTOR HIP_vector_type<Element, Length>

#define HIPIFY_BINARY(op, assign) \
  HIPIFY_OVER_VECTORS HIPIFY_ANY_VECTOR operator op(HIPIFY_ANY_VECTOR a, hipify::detail::Right<Element, Length> b) { \
    for (unsigned at = 0; at < Length; ++at) a[at] assign b.vector[at]; \
    return a; \
  } \
  HIPIFY_OVER_VECTORS HIPIFY_ANY_VECTOR operator op(hipify::detail::Left<Element, Length> a, HIPIFY_ANY_VECTOR b) { \
    for (unsigned at = 0; at < Length; ++at) a.vector[at] assign b[at]; \
    return a.vector; \
  } \
  HIPIFY_OVER_VECTORS HIPIFY_ANY_VECTOR& operator assign(HIPIFY_ANY_VECTOR& a, \
                                                         hipify::detail::Right<Element, Length> b) { \
    for (unsigned at = 0; at < Length; ++at) a[at] assign b.vector[at]; \
    return a; \
  }

HIPIFY_BINARY(+, +=)
HIPIFY_BINARY(-, -=)
HIPIFY_BINARY(*, *=)
HIPIFY_BINARY(/, /=)
HIPIFY_BINARY(%, %=)
HIPIFY_BINARY(&, &=)
HIPIFY_BINARY(|, |=)
HIPIFY_BINARY(^, ^=)
HIPIFY_BINARY(<<, <<=)
HIPIFY_BINARY(>>, >>=)

#define HIPIFY_UNARY(op) \
  HIPIFY_OVER_VECTORS HIPIFY_ANY_VECTOR operator op(HIPIFY_ANY_VECTOR a) { \
    for (unsigned at = 0; at < Length; ++at) a[at] = op a[at]; \
    return a; \
  }

HIPIFY_UNARY(-)
HIPIFY_UNARY(~)

HIPIFY_OVER_VECTORS bool operator==(const HIPIFY_ANY_VECTOR& a, hipify::detail::Right<Element, Length> b) {
  bool same = true;
  for (unsigned at = 0; at < Length; ++at) same = same && a[at] == b.vector[at];
  return same;
}

HIPIFY_OVER_VECTORS bool operator!=(const HIPIFY_ANY_VECTOR& a, hipify::detail::Right<Element, Length> b) {
  return !operator==<Element, Length>(a, b);
}

#undef HIPIFY_UNARY
#undef HIPIFY_BINARY
#undef HIPIFY_ANY_VECTOR
#undef HIPIFY_OVER_VECTORS
#undef HIPIFY_ELEMENTWISE
}
#endif

#endif
