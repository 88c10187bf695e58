// Tiles whose size is known at compile time: part of a warp, or several warps.
#ifndef HIPIFY_COOPERATIVE_GROUPS_TILES_H
#define HIPIFY_COOPERATIVE_GROUPS_TILES_H

#include "coalesced.h"

#if defined(__HIP__)
namespace hipify {
namespace detail {

constexpr unsigned largest_block = 1024;

template <bool wide> struct tile_mask {
  using type = unsigned;
};
template <> struct tile_mask<true> {
  using type = unsigned long long;
};

template <unsigned Size, bool within_warp = (Size <= HIPIFY_WARP_SIZE)> class tile : public lane_group {
  using mask = typename tile_mask<(Size > 32)>::type;
  __device__ static unsigned start() { return hipify_lane_id() & -Size; }

 public:
  __device__ tile(unsigned meta_rank, unsigned meta_size)
      : lane_group({group_state::some_lanes, first_lanes(Size) << start(), meta_rank, meta_size}) {}
  template <class Parent> __device__ static void hipify_prepare(const Parent&) {}

  __device__ static constexpr unsigned num_threads() { return Size; }
  __device__ static constexpr unsigned size() { return Size; }
  __device__ static unsigned thread_rank() { return wavefront_lane() % Size; }

  template <class T> __device__ __forceinline__ T shfl(HIPIFY_OFFER(T value, int rank)) const {
    return shuffle(value, unsigned(rank), Size);
  }
  template <class T> __device__ __forceinline__ T shfl_up(HIPIFY_OFFER(T value, unsigned delta)) const {
    return shuffle_up(value, delta, Size);
  }
  template <class T> __device__ __forceinline__ T shfl_down(HIPIFY_OFFER(T value, unsigned delta)) const {
    return shuffle_down(value, delta, Size);
  }
  template <class T> __device__ __forceinline__ T shfl_xor(HIPIFY_OFFER(T value, unsigned flip)) const {
    return shuffle_xor(value, flip, Size);
  }

  __device__ mask ballot(int predicate) const { return mask(hipify_ballot_sync(lanes(), predicate) >> start()); }
  template <class T> __device__ mask match_any(T value) const {
    return mask(hipify_match_any_sync(lanes(), value) >> start());
  }
  template <class T> __device__ mask match_all(T value, int& all_equal) const {
    return mask(hipify_match_all_sync(lanes(), value, &all_equal) >> start());
  }
};

// One place in shared memory for each warp of the block.
template <class T> __device__ __forceinline__ void* warp_slot(unsigned warp) {
  struct alignas(T) slot {
    unsigned char bytes[sizeof(T)];
  };
  __shared__ slot slots[largest_block / HIPIFY_WARP_SIZE];
  return &slots[warp];
}

// The hardware's barrier is for a whole block, so a smaller tile of several wavefronts counts arrivals in
// shared memory.
template <unsigned Size> class tile<Size, false> {
  unsigned meta_rank_, meta_size_;

  __device__ static unsigned wavefronts() { return Size / __builtin_amdgcn_wavefrontsize(); }
  __device__ static unsigned* arrivals() {
    __shared__ unsigned counters[largest_block / Size];
    return &counters[rank_in_block() / Size];
  }
  __device__ static unsigned arrived() {
    return __hip_atomic_load(arrivals(), __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
  }

 public:
  static constexpr unsigned hipify_warps = Size / HIPIFY_WARP_SIZE;

  __device__ tile(unsigned meta_rank, unsigned meta_size) : meta_rank_(meta_rank), meta_size_(meta_size) {}

  // Shared memory starts out with any content. The first barrier lets an earlier tile finish with the counter.
  template <class Parent> __device__ static void hipify_prepare(const Parent& parent) {
    if (wavefronts() == 1 || Size == threads_in_block() || __is_base_of(tile, Parent)) return;
    parent.sync();
    if (thread_rank() == 0) *arrivals() = 0;
    parent.sync();
  }

  __device__ static constexpr unsigned num_threads() { return Size; }
  __device__ static constexpr unsigned size() { return Size; }
  __device__ static unsigned thread_rank() { return rank_in_block() % Size; }
  __device__ unsigned meta_group_rank() const { return meta_rank_; }
  __device__ unsigned meta_group_size() const { return meta_size_; }

  __device__ static void sync() {
    if (wavefronts() == 1) return hipify_syncwarp();
    if (Size == threads_in_block()) return __syncthreads();
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_wave_barrier();
    if (wavefront_lane() == 0) {
      const unsigned before = __hip_atomic_fetch_add(arrivals(), 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
      const unsigned goal = (before | (wavefronts() - 1)) + 1;
      while (int(arrived() - goal) < 0) __builtin_amdgcn_s_sleep(1);
    }
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  }

  // One lane of each warp offers its value. Each thread gets that of the tile's warp that it names.
  template <class T> __device__ static T hipify_exchange(HIPIFY_MAYBE_UNSET T value, unsigned lane, unsigned warp) {
    void* const own = __builtin_addressof(value);
    if (hipify_lane_id() == lane) __builtin_memcpy(warp_slot<T>(hipify_warp_id()), own, sizeof(T));
    sync();
    __builtin_memcpy(own, warp_slot<T>((hipify_warp_id() & -hipify_warps) + warp % hipify_warps), sizeof(T));
    sync();
    return value;
  }

  template <class T> __device__ T shfl(HIPIFY_OFFER(T value, unsigned rank)) const {
    return hipify_exchange(value, rank % HIPIFY_WARP_SIZE, rank / HIPIFY_WARP_SIZE);
  }
  __device__ int any(int predicate) const {
    return hipify_any(hipify_exchange(hipify_any(predicate), 0, hipify_lane_id()));
  }
  __device__ int all(int predicate) const { return !any(!predicate); }
};

}  // namespace detail
}  // namespace hipify

namespace hipify_cooperative_groups {

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public hipify::detail::tile<Size> {
  static_assert(Size && !(Size & (Size - 1)) && Size <= hipify::detail::largest_block,
                "a tile's size is a power of two up to 1024");

 public:
  __device__ thread_block_tile(unsigned meta_rank, unsigned meta_size)
      : hipify::detail::tile<Size>(meta_rank, meta_size) {}
};

template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size> {
 public:
  __device__ thread_block_tile() : thread_block_tile<Size>(meta_group_rank(), meta_group_size()) {}
  __device__ static unsigned meta_group_rank() { return Parent::thread_rank() / Size; }
  __device__ static unsigned meta_group_size() { return (Parent::size() + Size - 1) / Size; }
};

template <unsigned Size, class Parent>
__device__ __forceinline__ thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  thread_block_tile<Size>::hipify_prepare(parent);
  return {};
}

__device__ inline thread_block_tile<1> this_thread() { return {0, 1}; }

// Tiles of several warps bring their own shared memory, so this holds nothing.
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};
template <unsigned MaxBlockSize> __device__ thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) {
  return {};
}

// CUDA 11's spelling of such tiles.
namespace experimental {
template <unsigned TileCommunicationSize = 8, unsigned MaxBlockSize = 1024>
struct block_tile_memory : hipify_cooperative_groups::block_tile_memory<MaxBlockSize> {};
using hipify_cooperative_groups::this_thread_block;
using hipify_cooperative_groups::thread_block_tile;
using hipify_cooperative_groups::tiled_partition;
}  // namespace experimental

}  // namespace hipify_cooperative_groups
#endif

#endif
