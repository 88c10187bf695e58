// The types and traits that the other headers use, for hipRTC, which may have no standard library to read.
// Code that is inlined for it names these in place of the standard ones.
#ifndef HIPIFY_RTC_H
#define HIPIFY_RTC_H

#if defined(__HIPCC_RTC__)
namespace hipify_std {

template <class T, T Value> struct integral_constant { static constexpr T value = Value; };
template <bool Value> using bool_constant = integral_constant<bool, Value>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool Condition, class T = void> using enable_if_t = typename enable_if<Condition, T>::type;

template <bool, class Then, class> struct conditional { using type = Then; };
template <class Then, class Else> struct conditional<false, Then, Else> { using type = Else; };
template <bool Condition, class Then, class Else> using conditional_t = typename conditional<Condition, Then, Else>::type;

template <class T> struct remove_cv { using type = __remove_cv(T); };
template <class T> struct remove_reference { using type = __remove_reference_t(T); };
template <class T> using remove_reference_t = __remove_reference_t(T);
template <class T> using remove_const_t = __remove_const(T);
template <class T> using remove_extent_t = __remove_extent(T);
template <class T> using remove_all_extents_t = __remove_all_extents(T);
template <class T> struct decay { using type = __decay(T); };
template <class T> using decay_t = __decay(T);
template <class T> constexpr __SIZE_TYPE__ rank_v = __array_rank(T);
template <class T> constexpr __SIZE_TYPE__ extent_v = __array_extent(T, 0);
template <class T> T&& declval();

#define HIPIFY_BINARY_TRAIT(name) \
  template <class A, class B> struct name : bool_constant<__##name(A, B)> {}; \
  template <class A, class B> constexpr bool name##_v = name<A, B>::value;
#define HIPIFY_UNARY_TRAIT(name) \
  template <class T> struct name : bool_constant<__##name(T)> {}; \
  template <class T> constexpr bool name##_v = name<T>::value;
HIPIFY_BINARY_TRAIT(is_convertible)
HIPIFY_BINARY_TRAIT(is_same)
HIPIFY_UNARY_TRAIT(is_arithmetic)
HIPIFY_UNARY_TRAIT(is_class)
HIPIFY_UNARY_TRAIT(is_enum)
HIPIFY_UNARY_TRAIT(is_floating_point)
HIPIFY_UNARY_TRAIT(is_integral)
HIPIFY_UNARY_TRAIT(is_pointer)
HIPIFY_UNARY_TRAIT(is_reference)
HIPIFY_UNARY_TRAIT(is_signed)
HIPIFY_UNARY_TRAIT(is_unsigned)
HIPIFY_UNARY_TRAIT(is_void)
#undef HIPIFY_BINARY_TRAIT
#undef HIPIFY_UNARY_TRAIT

// Only the standard one can be made from braces, so what takes this is declared and never called.
template <class T> class initializer_list;

}  // namespace hipify_std

// Not at global scope, where a kernel's source often has its own.
#define HIPIFY_INTEGER_TYPES \
  using int8_t = __INT8_TYPE__; \
  using int16_t = __INT16_TYPE__; \
  using int32_t = __INT32_TYPE__; \
  using int64_t = __INT64_TYPE__; \
  using uint8_t = __UINT8_TYPE__; \
  using uint16_t = __UINT16_TYPE__; \
  using uint32_t = __UINT32_TYPE__; \
  using uint64_t = __UINT64_TYPE__; \
  using uintptr_t = __UINTPTR_TYPE__;
namespace hipify { HIPIFY_INTEGER_TYPES }
namespace hipify_ptx { HIPIFY_INTEGER_TYPES }
#undef HIPIFY_INTEGER_TYPES
#elif defined(__cplusplus)
#include <type_traits>
namespace hipify_std = std;
#endif

#endif
