// Comes before hipCUB's headers, so that they bring what CUB's bring and take what CUB's take.
#ifndef HIPIFY_CUB_PRELUDE_H
#define HIPIFY_CUB_PRELUDE_H

#if defined(__HIP__)
#include "../device/bf16.h"
#include "../thrust.h"

#include <hipcub/thread/thread_operators.hpp>
#include <rocprim/functional.hpp>

#include <iterator>
#include <type_traits>

namespace hipify {
namespace detail {

// A functor whose operator() is not const, as one whose operator() is.
template <class Functor> struct Unchanging {
  mutable Functor functor;
  template <class A, class B> __host__ __device__ auto operator()(A a, B b) const -> decltype(functor(a, b)) {
    return functor(a, b);
  }
};

template <class Member> struct IsChangingCall : std::false_type {};
template <class Result, class Class, class... Parameters>
struct IsChangingCall<Result (Class::*)(Parameters...)> : std::true_type {};
template <class Result, class Class, class... Parameters>
struct IsChangingCall<Result (Class::*)(Parameters...) noexcept> : std::true_type {};

template <class Functor> auto is_changing(int) -> IsChangingCall<decltype(&Functor::operator())>;
template <class Functor> auto is_changing(long) -> IsChangingCall<decltype(&Functor::template operator()<int>)>;
template <class Functor> std::false_type is_changing(...);

template <class Functor> using IfChanging = std::enable_if_t<decltype(is_changing<Functor>(0))::value, int>;

// A distance that needs a conversion, so that an iterator's own operator is always the better match.
struct Steps {
  long count;
  template <class T, std::enable_if_t<std::is_integral<T>::value, int> = 0>
  __host__ __device__ Steps(T steps) : count(long(steps)) {}
};

}  // namespace detail
}  // namespace hipify

BEGIN_HIPCUB_NAMESPACE
namespace detail {

// The device-wide reductions call their functor through a const object.
#define HIPIFY_TAKE_CHANGING_FUNCTOR(convert) \
  template <class... Types, class Functor, hipify::detail::IfChanging<Functor> = 0> \
  auto convert(Functor functor) HIPIFY_PREFERRED { \
    return convert<Types...>(hipify::detail::Unchanging<Functor>{functor}); \
  }
HIPIFY_TAKE_CHANGING_FUNCTOR(convert_binary_result_type)
HIPIFY_TAKE_CHANGING_FUNCTOR(convert_result_type)
#undef HIPIFY_TAKE_CHANGING_FUNCTOR

}  // namespace detail
END_HIPCUB_NAMESPACE

BEGIN_ROCPRIM_NAMESPACE
namespace detail {

// rocPRIM steps backwards with `-`. CUB asks only for `+`.
template <class Iterator, class = typename Iterator::iterator_category>
__host__ __device__ auto operator-(Iterator iterator, hipify::detail::Steps steps) -> decltype(iterator + 1) {
  return iterator + static_cast<typename Iterator::difference_type>(-steps.count);
}

}  // namespace detail
END_ROCPRIM_NAMESPACE
#endif

#endif
