// What the headers of the device library share: qualifiers, bit casts and rounding directions.
#ifndef HIPIFY_DEVICE_COMMON_H
#define HIPIFY_DEVICE_COMMON_H

#include "../implicit.h"
#include "../preferred.h"

#if defined(__HIP__)
#define HIPIFY_INTRINSIC __device__ inline __attribute__((always_inline))
#define HIPIFY_PORTABLE __host__ __device__ inline __attribute__((always_inline))
#else
#define HIPIFY_PORTABLE inline
#endif

#ifdef __cplusplus
#include <type_traits>

// Calls DEFINE(suffix, direction, ...) for CUDA's rounding suffixes.
#define HIPIFY_EACH_DIRECTED(DEFINE, ...) \
  DEFINE(rz, hipify::detail::num::Round::zero, __VA_ARGS__) \
  DEFINE(ru, hipify::detail::num::Round::up, __VA_ARGS__) \
  DEFINE(rd, hipify::detail::num::Round::down, __VA_ARGS__)
#define HIPIFY_EACH_ROUNDING(DEFINE, ...) \
  DEFINE(rn, hipify::detail::num::Round::nearest, __VA_ARGS__) \
  HIPIFY_EACH_DIRECTED(DEFINE, __VA_ARGS__)

namespace hipify {
namespace detail {
namespace num {

template <bool Condition> using If = typename std::enable_if<Condition, int>::type;

template <class T, class... Listed> struct IsOneOf : std::false_type {};
template <class T, class First, class... Rest>
struct IsOneOf<T, First, Rest...>
    : std::integral_constant<bool, std::is_same<T, First>::value || IsOneOf<T, Rest...>::value> {};
template <class T, class... Listed> using IfOneOf = If<IsOneOf<T, Listed...>::value>;

// T, as a parameter that takes no part in deduction.
template <class T> using Given = typename std::enable_if<true, T>::type;

template <int Bytes> struct WordOf;
template <> struct WordOf<1> { using type = unsigned char; };
template <> struct WordOf<2> { using type = unsigned short; };
template <> struct WordOf<4> { using type = unsigned; };
template <> struct WordOf<8> { using type = unsigned long long; };
template <class T> using Word = typename WordOf<sizeof(T)>::type;

// Unlike the builtin, this takes HIP's pair types, which are not trivially copyable.
template <class To, class From> HIPIFY_PORTABLE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From), "a bit cast keeps the size");
  To to;
  __builtin_memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof to);
  return to;
}

template <class T> HIPIFY_PORTABLE Word<T> bits(const T& value) { return bit_cast<Word<T>>(value); }
template <class T> HIPIFY_PORTABLE bool sign_bit(const T& value) { return bits(value) >> (8 * sizeof(T) - 1); }
template <class T> HIPIFY_PORTABLE T magnitude(T value) { return sign_bit(value) ? -value : value; }

enum class Round { nearest, zero, up, down };

// Turns a result that was rounded to nearest into one rounded in a direction.
// `error` has the sign of the exact result minus `nearest`; zero or NaN means exact.
template <Round Direction, class T, class Error> HIPIFY_PORTABLE T redirect(T nearest, Error error) {
  if (Direction == Round::nearest || !(error < 0 || error > 0)) return nearest;
  const bool negative = sign_bit(nearest);
  const bool exact_is_larger = (error < 0) == negative;
  const bool wants_larger = Direction == (negative ? Round::down : Round::up);
  if (exact_is_larger != wants_larger) return nearest;
  return bit_cast<T>(Word<T>(bits(nearest) + (wants_larger ? 1 : -1)));
}

}  // namespace num
}  // namespace detail
}  // namespace hipify
#endif

#endif
