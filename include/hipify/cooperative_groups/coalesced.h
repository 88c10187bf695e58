// Groups of any lanes of one warp, and the partitions made at run time.
#ifndef HIPIFY_COOPERATIVE_GROUPS_COALESCED_H
#define HIPIFY_COOPERATIVE_GROUPS_COALESCED_H

#include "groups.h"

#if defined(__HIP__)
namespace hipify {
namespace detail {

// The lane that has 'rank' of the lanes below it.
__device__ __forceinline__ unsigned lane_of_rank(hipify_lane_mask lanes, unsigned rank) {
  unsigned lane = 0;
#pragma unroll
  for (unsigned step = HIPIFY_WARP_SIZE / 2; step; step /= 2)
    if (count_lanes(lanes & first_lanes(lane + step)) <= rank) lane += step;
  return lane;
}

// Renumbers some of a group's lanes by their ranks in it.
__device__ __forceinline__ hipify_lane_mask as_ranks(hipify_lane_mask some, hipify_lane_mask group) {
  if (group == all_lanes) return some;
  hipify_lane_mask ranks = 0;
  for (; some; some &= some - 1) ranks |= hipify_lane_mask(1) << count_lanes(group & ~some & (some - 1));
  return ranks;
}

// The caller's run of 'size' consecutive members of a group within one warp, or of a block.
__device__ __forceinline__ group_state split_group(const hipify_cooperative_groups::thread_group& parent,
                                                   unsigned size) {
  const group_state& state = parent.hipify_state();
  const bool of_block = state.extent == group_state::block;
  // CUDA ends the kernel on these too.
  if (!size || size > HIPIFY_WARP_SIZE || size & (size - 1) || !(of_block || state.extent == state.some_lanes))
    __builtin_trap();
  const unsigned threads = unsigned(parent.num_threads()), rank = unsigned(parent.thread_rank());
  if (!of_block && threads <= size) return state;
  const unsigned first = rank & -size, count = threads - first < size ? threads - first : size;
  const hipify_lane_mask lanes = of_block ? first_lanes(count) << (first & last_lane)
                                          : state.lanes & all_lanes << lane_of_rank(state.lanes, first) &
                                                first_lanes(lane_of_rank(state.lanes, first + count - 1) + 1);
  return {group_state::some_lanes, lanes, rank / size, (threads + size - 1) / size};
}

// The votes, which all groups within one warp share.
class lane_group : public hipify_cooperative_groups::thread_group {
 public:
  __device__ explicit lane_group(group_state state) : thread_group(state) {}
  __device__ static void sync() { hipify_syncwarp(); }
  __device__ unsigned meta_group_rank() const { return hipify_state().meta_rank; }
  __device__ unsigned meta_group_size() const { return hipify_state().meta_size; }
  __device__ int any(int predicate) const { return hipify_any_sync(lanes(), predicate); }
  __device__ int all(int predicate) const { return hipify_all_sync(lanes(), predicate); }

 protected:
  __device__ hipify_lane_mask lanes() const { return hipify_state().lanes; }
};

}  // namespace detail
}  // namespace hipify

namespace hipify_cooperative_groups {

class coalesced_group : public hipify::detail::lane_group {
 public:
  __device__ explicit coalesced_group(hipify::detail::group_state state) : lane_group(state) {}
  __device__ unsigned num_threads() const { return hipify::detail::count_lanes(lanes()); }
  __device__ unsigned size() const { return num_threads(); }
  __device__ unsigned thread_rank() const { return hipify::detail::count_lanes(lanes() & hipify_lanemask_lt()); }

  template <class T> __device__ __forceinline__ T shfl(HIPIFY_OFFER(T value, int rank)) const {
    const unsigned lane = hipify::detail::lane_of_rank(lanes(), unsigned(rank) & hipify::detail::last_lane);
    return hipify::detail::read_lane(value, lane);
  }
  template <class T> __device__ __forceinline__ T shfl_up(HIPIFY_OFFER(T value, unsigned delta)) const {
    return shfl(value, int(delta <= thread_rank() ? thread_rank() - delta : thread_rank()));
  }
  template <class T> __device__ __forceinline__ T shfl_down(HIPIFY_OFFER(T value, unsigned delta)) const {
    return shfl(value, int(delta < size() - thread_rank() ? thread_rank() + delta : thread_rank()));
  }

  __device__ hipify_lane_mask ballot(int predicate) const { return ranks(hipify_ballot_sync(lanes(), predicate)); }
  template <class T> __device__ hipify_lane_mask match_any(T value) const {
    return ranks(hipify_match_any_sync(lanes(), value));
  }
  template <class T> __device__ hipify_lane_mask match_all(T value, int& all_equal) const {
    return ranks(hipify_match_all_sync(lanes(), value, &all_equal));
  }

 private:
  __device__ hipify_lane_mask ranks(hipify_lane_mask some) const { return hipify::detail::as_ranks(some, lanes()); }
};

__device__ __forceinline__ coalesced_group coalesced_threads() {
  return coalesced_group({hipify::detail::group_state::some_lanes, hipify_activemask(), 0, 1});
}

__device__ __forceinline__ thread_group tiled_partition(const thread_group& parent, unsigned size) {
  return thread_group(hipify::detail::split_group(parent, size));
}
__device__ __forceinline__ coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
  return coalesced_group(hipify::detail::split_group(parent, size));
}

__device__ __forceinline__ coalesced_group binary_partition(const hipify::detail::lane_group& parent, bool side) {
  const hipify_lane_mask members = parent.hipify_state().lanes, chosen = hipify_ballot_sync(members, side);
  const hipify_lane_mask own = side ? chosen : members & ~chosen;
  const bool divided = own != members;
  return coalesced_group({hipify::detail::group_state::some_lanes, own, divided && side, 1u + divided});
}

// The groups are numbered in the order of their first lanes.
template <class Label>
__device__ __forceinline__ coalesced_group labeled_partition(const hipify::detail::lane_group& parent, Label label) {
  const hipify_lane_mask members = parent.hipify_state().lanes, own = hipify_match_any_sync(members, label);
  const hipify_lane_mask firsts = hipify_ballot_sync(members, !(own & hipify_lanemask_lt()));
  return coalesced_group({hipify::detail::group_state::some_lanes, own,
                          hipify::detail::count_lanes(firsts & ~own & (own - 1)), hipify::detail::count_lanes(firsts)});
}
__device__ __forceinline__ coalesced_group labeled_partition(const hipify::detail::lane_group& parent, bool label) {
  return binary_partition(parent, label);
}

}  // namespace hipify_cooperative_groups
#endif

#endif
