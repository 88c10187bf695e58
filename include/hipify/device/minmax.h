// CUDA's global min and max. HIP has only `int` on the host, and makes a double of mixed operands.
//
// They are templates, so that a project's own functions still win. The first parameter is a number, so
// that `min<T>(a, b)` never finds them. Their names are in parentheses against macros.
#ifndef HIPIFY_DEVICE_MINMAX_H
#define HIPIFY_DEVICE_MINMAX_H

#include "common.h"

#if defined(__HIP__)
namespace hipify {
namespace detail {
namespace num {

template <class T>
using IsWhole = std::integral_constant<bool, std::is_integral<T>::value ||
                                                 (std::is_enum<T>::value && std::is_convertible<T, int>::value)>;

template <class A, class B> using IfMixed = If<!std::is_same<A, B>::value && IsWhole<A>::value && IsWhole<B>::value>;

// What arithmetic makes of a type that it changes: bytes, shorts, bool and plain enumerations.
template <class T>
using Promoted = typename std::enable_if<IsWhole<T>::value && !std::is_same<T, decltype(true ? T() : 0)>::value,
                                         decltype(true ? T() : 0)>::type;

}  // namespace num
}  // namespace detail
}  // namespace hipify

#define HIPIFY_EXTREME_OF(name, T, A, B, result) \
  template <int = 0> HIPIFY_PORTABLE T(name)(A first, B second) { \
    const T a = static_cast<T>(first), b = static_cast<T>(second); \
    return result; \
  }

// For a type, and for each mix of it with a narrower or a signed one.
#define HIPIFY_EXTREMES_OF(name, T, Other, result) \
  HIPIFY_EXTREME_OF(name, T, T, T, result) \
  HIPIFY_EXTREME_OF(name, T, T, Other, result) \
  HIPIFY_EXTREME_OF(name, T, Other, T, result)

#define HIPIFY_EXTREME(name, op) \
  HIPIFY_EXTREME_OF(name, long, long, long, a op b ? a : b) \
  HIPIFY_EXTREME_OF(name, long long, long long, long long, a op b ? a : b) \
  HIPIFY_EXTREME_OF(name, float, float, float, __builtin_f##name##f(a, b)) \
  HIPIFY_EXTREMES_OF(name, unsigned, int, a op b ? a : b) \
  HIPIFY_EXTREMES_OF(name, unsigned long, long, a op b ? a : b) \
  HIPIFY_EXTREMES_OF(name, unsigned long long, long long, a op b ? a : b) \
  HIPIFY_EXTREMES_OF(name, double, float, __builtin_f##name(a, b)) \
  HIPIFY_EXTREME_OF(u##name, unsigned, unsigned, unsigned, a op b ? a : b) \
  HIPIFY_EXTREME_OF(ll##name, long long, long long, long long, a op b ? a : b) \
  HIPIFY_EXTREME_OF(ull##name, unsigned long long, unsigned long long, unsigned long long, a op b ? a : b) \
  /* HIP's templates would give a double for a short and an int, and a byte for two bytes. */ \
  template <int = 0, class A, class B, hipify::detail::num::IfMixed<A, B> = 0> \
  HIPIFY_PORTABLE auto(name)(A a, B b) HIPIFY_OVER_HIP { \
    using Common = decltype(+a + +b); \
    return (::name)(Common(a), Common(b)); \
  } \
  template <int = 0, class T> \
  HIPIFY_INTRINSIC hipify::detail::num::Promoted<T>(name)(T a, T b) HIPIFY_OVER_HIP { \
    return a op b ? a : b; \
  }

HIPIFY_EXTREME(min, <)
HIPIFY_EXTREME(max, >)
#undef HIPIFY_EXTREME
#undef HIPIFY_EXTREMES_OF
#undef HIPIFY_EXTREME_OF
#endif

#endif
