// PTX's shuffles, votes and lane registers. Its masks have 32 bits, so its warps always have 32 lanes.
#ifndef HIPIFY_PTX_LANES_H
#define HIPIFY_PTX_LANES_H

#include "../warp.h"
#include "registers.h"

#if defined(__HIP__)
namespace hipify_ptx {
namespace detail {

HIPIFY_INTRINSIC uint32_t lane() { return hipify::detail::wavefront_lane() % 32; }

// Where a warp is the whole wavefront (--warp native), PTX works within the caller's half of it.
HIPIFY_INTRINSIC uint32_t half_start() { return hipify_lane_id() & 32; }
HIPIFY_INTRINSIC hipify_lane_mask to_warp(uint32_t mask) { return hipify_lane_mask(mask) << half_start(); }
HIPIFY_INTRINSIC uint32_t from_warp(hipify_lane_mask mask) { return uint32_t(mask >> half_start()); }

// The width of a shuffle whose bounds are a constant that one of CUDA's own shuffles would give, or else 0.
HIPIFY_INTRINSIC int width_of(int32_t bounds, int last) {
  const int width = 32 - (bounds >> 8 & 31);
  return __builtin_constant_p(bounds) && (bounds & 31) == last && !(width & (width - 1)) ? width : 0;
}

template <class T> HIPIFY_INTRINSIC T from_lane(T value, uint32_t source) {
  return hipify::detail::read_lane(value, half_start() | source);
}

}  // namespace detail

HIPIFY_INTRINSIC reg<uint32_t> laneid() { return detail::lane(); }
HIPIFY_INTRINSIC reg<uint32_t> lanemask_eq() { return 1u << detail::lane(); }
HIPIFY_INTRINSIC reg<uint32_t> lanemask_lt() { return lanemask_eq().value - 1; }
HIPIFY_INTRINSIC reg<uint32_t> lanemask_le() { return lanemask_eq().value * 2 - 1; }
HIPIFY_INTRINSIC reg<uint32_t> lanemask_gt() { return ~lanemask_le().value; }
HIPIFY_INTRINSIC reg<uint32_t> lanemask_ge() { return ~lanemask_lt().value; }
HIPIFY_INTRINSIC reg<uint32_t> warpid() { return hipify_warp_id() * (HIPIFY_WARP_SIZE / 32) + detail::half_start() / 32; }
HIPIFY_INTRINSIC reg<uint32_t> activemask() { return detail::from_warp(hipify_activemask()); }
HIPIFY_INTRINSIC void bar_warp_sync(reg<uint32_t>) { hipify_syncwarp(); }

// `bounds` holds the last lane to read in bits 0 to 4, and in bits 8 to 12 the bits that number a segment.
// The `_both` form also says whether the source lay within them.
#define HIPIFY_PTX_SHUFFLE(name, source_lane, within, shuffle, last)                                          \
  HIPIFY_INTRINSIC regs<uint32_t, 2> name##_both(reg<uint32_t> a, reg<int32_t> selector, reg<int32_t> bounds, \
                                                 reg<uint32_t> = ~0u) {                                       \
    const int lane = detail::lane(), b = selector.value & 31, segment = bounds.value >> 8 & 31;               \
    const int source = source_lane, limit = (lane & segment) | (bounds.value & 31 & ~segment);                \
    if (const int width = detail::width_of(bounds.value, last))                                               \
      return {{hipify::detail::shuffle(a.value, unsigned(b), width), source within limit}};                   \
    return {{detail::from_lane(a.value, source within limit ? source : lane), source within limit}};          \
  }                                                                                                           \
  HIPIFY_INTRINSIC reg<uint32_t> name(reg<uint32_t> a, reg<int32_t> selector, reg<int32_t> bounds,            \
                                      reg<uint32_t> = ~0u) {                                                  \
    return name##_both(a, selector, bounds).at[0];                                                            \
  }
HIPIFY_PTX_SHUFFLE(shfl_up, lane - b, >=, shuffle_up, 0)
HIPIFY_PTX_SHUFFLE(shfl_down, lane + b, <=, shuffle_down, 31)
HIPIFY_PTX_SHUFFLE(shfl_bfly, lane ^ b, <=, shuffle_xor, 31)
HIPIFY_PTX_SHUFFLE(shfl_idx, (lane & segment) | (b & ~segment), <=, shuffle, 31)
#undef HIPIFY_PTX_SHUFFLE

HIPIFY_INTRINSIC reg<uint32_t> vote_ballot(reg<bool> vote, reg<uint32_t> members = ~0u) {
  return detail::from_warp(hipify_ballot(vote.value)) & members.value;
}
HIPIFY_INTRINSIC reg<bool> vote_any(reg<bool> vote, reg<uint32_t> members = ~0u) { return vote_ballot(vote, members); }
HIPIFY_INTRINSIC reg<bool> vote_all(reg<bool> vote, reg<uint32_t> members = ~0u) {
  return !vote_any(!vote.value, members).value;
}
HIPIFY_INTRINSIC reg<bool> vote_uni(reg<bool> vote, reg<uint32_t> members = ~0u) {
  return vote_any(vote, members).value == vote_all(vote, members).value;
}

template <class T> HIPIFY_INTRINSIC reg<uint32_t> match_any(reg<T> a, reg<uint32_t> members) {
  return detail::from_warp(hipify_match_any_sync(detail::to_warp(members), a.value));
}
template <class T> HIPIFY_INTRINSIC regs<uint32_t, 2> match_all_both(reg<T> a, reg<uint32_t> members) {
  int equal;
  return {{detail::from_warp(hipify_match_all_sync(detail::to_warp(members), a.value, &equal)), equal}};
}
template <class T> HIPIFY_INTRINSIC reg<uint32_t> match_all(reg<T> a, reg<uint32_t> members) {
  return match_all_both<T>(a, members).at[0];
}

HIPIFY_INTRINSIC regs<uint32_t, 2> elect(reg<uint32_t> members) {
  const uint32_t leader = __builtin_ctz(vote_ballot(true, members).value | lanemask_eq().value);
  return {{leader, leader == detail::lane()}};
}

#define HIPIFY_PTX_REDUCE(operation)                                                               \
  template <class T> HIPIFY_INTRINSIC reg<T> redux_##operation(reg<T> a, reg<uint32_t> members) { \
    return hipify_reduce_##operation##_sync(detail::to_warp(members), a.value);                    \
  }
HIPIFY_PTX_REDUCE(add)
HIPIFY_PTX_REDUCE(min)
HIPIFY_PTX_REDUCE(max)
HIPIFY_PTX_REDUCE(and)
HIPIFY_PTX_REDUCE(or)
HIPIFY_PTX_REDUCE(xor)
#undef HIPIFY_PTX_REDUCE

}  // namespace hipify_ptx
#endif

#endif
