// Reductions over a cooperative group.
#ifndef HIPIFY_COOPERATIVE_GROUPS_REDUCE_H
#define HIPIFY_COOPERATIVE_GROUPS_REDUCE_H

#include "operators.h"

#if defined(__HIP__)
namespace hipify {
namespace detail {

template <unsigned width, class T, class Op> __device__ __forceinline__ T butterfly(T value, Op& op) {
#pragma unroll
  for (unsigned flip = width / 2; flip; flip /= 2) value = op(value, shuffle_xor(value, flip, HIPIFY_WARP_SIZE));
  return value;
}

// The bits of a float as an integer that has the same order, and back.
__device__ __forceinline__ int in_order(int bits) { return bits ^ int(unsigned(bits >> 31) >> 1); }

// A step of `less` or `greater` takes three instructions and a pause on floats, and one on integers. The two agree
// except on NaN, on -0, and on subnormals where those are flushed.
template <unsigned width, template <class> class Pick> __device__ __forceinline__ float pick_among_lanes(float own) {
  constexpr int nan = 0x3, negative_zero = 0x20, subnormal = 0x90;
  Pick<int> pick;
  float value = __builtin_bit_cast(float, in_order(butterfly<width>(in_order(__builtin_bit_cast(int, own)), pick)));
  if (__builtin_expect(wavefront_ballot(__builtin_isfpclass(own, nan | negative_zero | subnormal)) != 0, false)) {
    value = own;
#pragma nounroll
    for (unsigned flip = width / 2; flip; flip /= 2)
      value = Pick<float>()(value, read_wavefront_lane(value, wavefront_lane() ^ flip));
  }
  return value;
}

#define HIPIFY_DEFINE_EXTREME(Pick)                                                                   \
  template <unsigned Size, class T>                                                                   \
  __device__ __forceinline__ typename std::enable_if<Size >= 16 && __is_same(T, float), T>::type      \
  reduce_group(const tile<Size, true>&, T value, Pick<float>&) {                                      \
    return pick_among_lanes<Size, Pick>(value);                                                       \
  }
HIPIFY_DEFINE_EXTREME(hipify_cooperative_groups::less)
HIPIFY_DEFINE_EXTREME(hipify_cooperative_groups::greater)
#undef HIPIFY_DEFINE_EXTREME

template <unsigned Size, class T, class Op>
__device__ __forceinline__ T reduce_group(const tile<Size, true>&, T value, Op& op) {
  return butterfly<Size>(value, op);
}

template <unsigned Size, class T, class Op>
__device__ __forceinline__ T reduce_group(const tile<Size, false>& group, T value, Op& op) {
  const T of_a_warp = group.hipify_exchange(butterfly<HIPIFY_WARP_SIZE>(value, op), 0, hipify_lane_id());
  return butterfly<Size / HIPIFY_WARP_SIZE>(of_a_warp, op);
}

template <class T, class Op>
__device__ __forceinline__ T reduce_group(const hipify_cooperative_groups::coalesced_group& group, T value, Op& op) {
  if (group.size() == HIPIFY_WARP_SIZE) return butterfly<HIPIFY_WARP_SIZE>(value, op);
  return group.shfl(scan_lanes(group, value, op), int(group.size() - 1));
}

}  // namespace detail
}  // namespace hipify

namespace hipify_cooperative_groups {

template <class Group, class T, class Op>
__device__ __forceinline__ auto reduce(const Group& group, T value, Op&& op)
    -> decltype(hipify::detail::reduce_group(group, value, op)) {
  return hipify::detail::reduce_group(group, value, op);
}

template <class Group, class Atomic, class T, class Op>
__device__ __forceinline__ void reduce_update_async(const Group& group, Atomic&& total, T value, Op&& op) {
  value = hipify::detail::reduce_group(group, value, op);
  if (group.thread_rank() == 0) hipify::detail::update_atomic(total, value, op, 0);
}

template <class Group, class Atomic, class T, class Op>
__device__ __forceinline__ auto reduce_store_async(const Group& group, Atomic&& total, T value, Op&& op)
    -> decltype(total.store(value, {})) {
  value = hipify::detail::reduce_group(group, value, op);
  if (group.thread_rank() == 0) total.store(value, {});
}

template <class Group, class Total, class T, class Op>
__device__ __forceinline__ void reduce_store_async(const Group& group, Total* total, T value, Op&& op) {
  value = hipify::detail::reduce_group(group, value, op);
  if (group.thread_rank() == 0) *total = value;
}

}  // namespace hipify_cooperative_groups
#endif

#endif
