// The operators that reductions and scans take, and how each updates an atomic.
#ifndef HIPIFY_COOPERATIVE_GROUPS_OPERATORS_H
#define HIPIFY_COOPERATIVE_GROUPS_OPERATORS_H

#include "../cooperative_groups.h"

#if defined(__HIP__)
namespace hipify {
namespace detail {

// The memory order is written {}, which is 'relaxed' in whichever enumeration the atomic takes.
template <class Atomic, class T, class Op> __device__ T update_atomic(Atomic& atomic, T value, const Op& op, long) {
  T before = atomic.load({});
  while (!atomic.compare_exchange_strong(before, Op(op)(before, value), {}, {})) {
  }
  return before;
}

// One instruction does it, where the atomic has the operator.
template <class Atomic, class T, class Op>
__device__ auto update_atomic(Atomic& atomic, T value, const Op&, int) -> decltype(Op::hipify_fetch(atomic, value)) {
  return Op::hipify_fetch(atomic, value);
}

}  // namespace detail
}  // namespace hipify

namespace hipify_cooperative_groups {

#define HIPIFY_DEFINE_OPERATOR(name, combined, fetch)                                                   \
  template <class T> struct name {                                                                      \
    __device__ T operator()(T a, T b) const { return combined; }                                        \
    template <class Atomic>                                                                             \
    __device__ static auto hipify_fetch(Atomic& atomic, T value) -> decltype(atomic.fetch(value, {})) { \
      return atomic.fetch(value, {});                                                                   \
    }                                                                                                   \
  };
HIPIFY_DEFINE_OPERATOR(plus, a + b, fetch_add)
HIPIFY_DEFINE_OPERATOR(less, b < a ? b : a, fetch_min)
HIPIFY_DEFINE_OPERATOR(greater, a < b ? b : a, fetch_max)
HIPIFY_DEFINE_OPERATOR(bit_and, a & b, fetch_and)
HIPIFY_DEFINE_OPERATOR(bit_or, a | b, fetch_or)
HIPIFY_DEFINE_OPERATOR(bit_xor, a ^ b, fetch_xor)
#undef HIPIFY_DEFINE_OPERATOR

}  // namespace hipify_cooperative_groups

namespace hipify {
namespace detail {

// Values are combined in the order that CUDA uses, so sums of floats round the same.
template <class Group, class T, class Op> __device__ __forceinline__ T scan_lanes(const Group& group, T value, Op& op) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T earlier = group.shfl_up(value, distance);
    if (distance <= group.thread_rank()) value = op(value, earlier);
  }
  return value;
}

// Integers give the same sum in any order.
template <class Group, class T, int width = __is_base_of(tile<16>, Group) ? 16 : __is_base_of(tile<32>, Group) ? 32 : 0>
__device__ __forceinline__ typename std::enable_if<width && (__is_same(T, int) || __is_same(T, unsigned)), T>::type
scan_lanes(const Group&, T value, hipify_cooperative_groups::plus<T>&) {
  return T(running_sum<width>(unsigned(value)));
}

}  // namespace detail
}  // namespace hipify
#endif

#endif
