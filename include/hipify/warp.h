// CUDA's warp functions. A 64-lane wavefront is treated as two 32-lane warps, unless HIPIFY_WARP_NATIVE is 1.
#ifndef HIPIFY_WARP_H
#define HIPIFY_WARP_H

#include "lane_moves.h"
#include "warp_size.h"

// One bit for each lane of a warp.
#if HIPIFY_WARP_NATIVE
typedef unsigned long long hipify_lane_mask;
#else
typedef unsigned hipify_lane_mask;
#endif

#if defined(__HIP__)
#include <hip/hip_runtime.h>

// A lane may offer a variable that it never set. Without this, clang takes that path to be unreachable.
#define HIPIFY_MAYBE_UNSET __attribute__((maybe_undef))
// The same for a method's first parameter. clang counts `this`, and so looks for the mark one place further on.
#define HIPIFY_OFFER(value, next) HIPIFY_MAYBE_UNSET value, HIPIFY_MAYBE_UNSET next

namespace hipify {
namespace detail {

constexpr unsigned last_lane = HIPIFY_WARP_SIZE - 1;
constexpr hipify_lane_mask all_lanes = hipify_lane_mask(~0ull >> (63 - last_lane));

#if HIPIFY_WARP_NATIVE
// A 32-bit mask applies to both halves of a wavefront, so 0xffffffff names every lane.
struct mask_argument {
  template <class Integer>
  __device__ constexpr mask_argument(Integer mask)
      : lanes((sizeof(mask) > 4 ? mask * 1ull : unsigned(mask) * 0x100000001ull) & all_lanes) {}
  __device__ constexpr operator hipify_lane_mask() const { return lanes; }
  hipify_lane_mask lanes;
};
#else
using mask_argument = hipify_lane_mask;
#endif

// CUDA overloads its warp functions from int upwards, so narrower integers come back promoted.
template <class T, bool = !__is_class(T) && __is_convertible(T, int) && !__is_floating_point(T)>
struct promotion {
  using type = T;
};
template <class T> struct promotion<T, true> {
  using type = decltype(+T());
};
template <class T> using promoted = typename promotion<T>::type;

__device__ __forceinline__ unsigned wavefront_lane() {
  const unsigned low = __builtin_amdgcn_mbcnt_lo(~0u, 0);
  return __builtin_amdgcn_wavefrontsize() == 32 ? low : __builtin_amdgcn_mbcnt_hi(~0u, low);
}

// The wavefront's lane that is lane 0 of the caller's warp.
__device__ __forceinline__ unsigned warp_start() {
  return __builtin_amdgcn_wavefrontsize() == HIPIFY_WARP_SIZE ? 0 : wavefront_lane() & 32;
}

__device__ __forceinline__ unsigned long long wavefront_ballot(bool vote) {
  return __builtin_amdgcn_ballot_w64(vote);
}

// The caller's warp's part of a mask of the wavefront.
__device__ __forceinline__ hipify_lane_mask own_part(unsigned long long lanes) {
  return hipify_lane_mask(lanes >> warp_start());
}

__device__ __forceinline__ unsigned lowest_lane(hipify_lane_mask lanes) {
  return sizeof(lanes) > 4 ? __builtin_ctzll(lanes) : __builtin_ctz(unsigned(lanes));
}

// Passes an object of any size through a cross-lane move of 32 bits.
template <class T, class Move> __device__ __forceinline__ T move_words(HIPIFY_MAYBE_UNSET T value, Move move) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, static_cast<const void*>(__builtin_addressof(value)), sizeof(T));
#pragma unroll
  for (int& word : words) word = move(word);
  __builtin_memcpy(static_cast<void*>(__builtin_addressof(value)), words, sizeof(T));
  return value;
}

template <class T> __device__ __forceinline__ T read_wavefront_lane(HIPIFY_MAYBE_UNSET T value, unsigned lane) {
  return move_words(value, [lane](int word) { return __builtin_amdgcn_ds_bpermute(int(lane << 2), word); });
}

// The value that a lane of the caller's warp offers.
template <class T> __device__ __forceinline__ T read_lane(HIPIFY_MAYBE_UNSET T value, unsigned lane) {
  return read_wavefront_lane(value, warp_start() | (lane & last_lane));
}

// The bits of a lane's number that tell apart the segments of that width.
__device__ __forceinline__ unsigned segment_bits(int width) { return unsigned(-width) & last_lane; }

// Whether a shuffle up or down is one data-parallel move, which reaches only within a row of 16 lanes.
__device__ __forceinline__ bool stays_in_row(unsigned delta, int width) {
  return __builtin_constant_p(delta) && __builtin_constant_p(width) && (segment_bits(width) & 48) == (last_lane & 48) &&
         is_one_lane_bit(delta) && delta < 16;
}

// The four shuffles, for a value of any type. As on NVIDIA, a lane or a distance counts modulo the warp size.
template <class T> __device__ __forceinline__ T shuffle(HIPIFY_MAYBE_UNSET T value, unsigned source, int width) {
  const unsigned within = last_lane & ~segment_bits(width);
  if (__builtin_constant_p(source) && __builtin_constant_p(width)) {
    const int lane = int(source & within);
    if (within == 3) return move_words(value, [lane](int word) { return from_quad_member(word, lane); });
    // A value for the whole wavefront goes to a scalar register.
    if (within + 1 == __builtin_amdgcn_wavefrontsize())
      return move_words(value, [lane](int word) { return __builtin_amdgcn_readlane(word, lane); });
  }
  return read_wavefront_lane(value, warp_start() | (wavefront_lane() & segment_bits(width)) | (source & within));
}

template <bool down, class T>
__device__ __forceinline__ T shuffle_along(HIPIFY_MAYBE_UNSET T value, unsigned delta, int width) {
  const unsigned self = wavefront_lane(), within = last_lane & ~segment_bits(width);
  delta &= last_lane;
  const bool has_source = down ? (self & within) + delta <= within : (self & within) >= delta;
  if (!stays_in_row(delta, width))
    return read_wavefront_lane(value, !has_source ? self : down ? self + delta : self - delta);
  return move_words(value, [=](int word) {
    const int moved = from_along_row<down>(word, delta);
    return has_source ? moved : word;
  });
}

template <class T> __device__ __forceinline__ T shuffle_up(HIPIFY_MAYBE_UNSET T value, unsigned delta, int width) {
  return shuffle_along<false>(value, delta, width);
}

template <class T>
__device__ __forceinline__ T shuffle_down(HIPIFY_MAYBE_UNSET T value, unsigned delta, int width) {
  return shuffle_along<true>(value, delta, width);
}

// A lane may read from an earlier segment, but not from a later one.
template <class T> __device__ __forceinline__ T shuffle_xor(HIPIFY_MAYBE_UNSET T value, unsigned flip, int width) {
  // The steps of a butterfly need no address, and most need no trip through the data share.
  if (__builtin_constant_p(flip) && __builtin_constant_p(width) && is_one_lane_bit(flip) && !(flip & segment_bits(width)))
    return move_words(value, [flip](int word) { return from_across(word, flip); });
  const unsigned self = wavefront_lane(), other = self ^ (flip & last_lane), segment = segment_bits(width);
  return read_wavefront_lane(value, (other & segment) <= (self & segment) ? other : self);
}

template <class T> __device__ __forceinline__ unsigned long long bits_to_match(T value) {
  static_assert(sizeof(T) <= 8, "lanes match values of up to 64 bits");
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, static_cast<const void*>(&value), sizeof(T));
  return bits;
}

// Keys that the optimiser knows to be this short are matched a bit at a time, and not a value at a time.
constexpr int short_key_bits = 10;

__device__ __forceinline__ hipify_lane_mask match_short_key(unsigned key) {
  hipify_lane_mask equals = own_part(wavefront_ballot(true));
#pragma unroll
  for (int bit = 0; bit < short_key_bits; ++bit) {
    const bool is_set = key >> bit & 1;
    equals &= own_part(wavefront_ballot(is_set)) ^ (is_set ? 0 : all_lanes);
  }
  return equals;
}

// Combines the values of any set of lanes: blocks of 1, 2, 4, … lanes each take in their neighbour's total.
template <class T, class Op> __device__ __forceinline__ T reduce_lanes(hipify_lane_mask members, T value, Op op) {
  const unsigned lane = wavefront_lane() & last_lane;
#pragma unroll
  for (unsigned block = 1; block <= last_lane; block *= 2) {
    const hipify_lane_mask neighbours = members & ((hipify_lane_mask(1) << block) - 1) << ((lane ^ block) & -block);
    const T total = read_lane(value, neighbours ? lowest_lane(neighbours) : lane);
    if (neighbours) value = op(value, total);
  }
  return value;
}

// The same for a whole warp and 32-bit integers, with moves that need no trip through the data share.
template <class T, class Op> __device__ __forceinline__ T reduce_whole_warp(T value, Op op) {
  constexpr int swap_neighbours = 0xb1, swap_pairs = 0x4e, mirror_8 = 0x141, mirror_16 = 0x140;
  value = op(value, T(move_in_row<swap_neighbours>(int(value))));
  value = op(value, T(move_in_row<swap_pairs>(int(value))));
  value = op(value, T(move_in_row<mirror_8>(int(value))));
  value = op(value, T(move_in_row<mirror_16>(int(value))));
  value = op(value, T(from_across<16>(int(value))));
  return HIPIFY_WARP_SIZE == 64 ? op(value, read_wavefront_lane(value, wavefront_lane() ^ 32)) : value;
}

template <class T, class Op> __device__ __forceinline__ T reduce_integers(hipify_lane_mask mask, T value, Op op) {
  const hipify_lane_mask members = mask & own_part(wavefront_ballot(true));
  return wavefront_ballot(members != all_lanes) ? reduce_lanes(members, value, op) : reduce_whole_warp(value, op);
}

}  // namespace detail
}  // namespace hipify

// Where a thread is.

__device__ __forceinline__ unsigned hipify_lane_id() {
  return hipify::detail::wavefront_lane() & hipify::detail::last_lane;
}
__device__ __forceinline__ unsigned hipify_warp_id() {
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) / HIPIFY_WARP_SIZE;
}
__device__ __forceinline__ hipify_lane_mask hipify_lanemask_eq() { return hipify_lane_mask(1) << hipify_lane_id(); }
__device__ __forceinline__ hipify_lane_mask hipify_lanemask_lt() { return hipify_lanemask_eq() - 1; }
__device__ __forceinline__ hipify_lane_mask hipify_lanemask_le() { return hipify_lanemask_eq() * 2 - 1; }
__device__ __forceinline__ hipify_lane_mask hipify_lanemask_gt() {
  return hipify::detail::all_lanes & ~hipify_lanemask_le();
}
__device__ __forceinline__ hipify_lane_mask hipify_lanemask_ge() {
  return hipify::detail::all_lanes & ~hipify_lanemask_lt();
}

// A wavefront's lanes run in step, so only the compiler and the memory accesses need ordering.
__device__ __forceinline__ void hipify_syncwarp(hipify::detail::mask_argument = hipify::detail::all_lanes) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

// Votes. Lanes that have exited take no part, even where the mask names them.

__device__ __forceinline__ hipify_lane_mask hipify_ballot(int predicate) {
  return hipify::detail::own_part(hipify::detail::wavefront_ballot(predicate != 0));
}
__device__ __forceinline__ hipify_lane_mask hipify_activemask() { return hipify_ballot(1); }
__device__ __forceinline__ int hipify_any(int predicate) { return hipify_ballot(predicate) != 0; }
__device__ __forceinline__ int hipify_all(int predicate) { return hipify_ballot(!predicate) == 0; }

__device__ __forceinline__ hipify_lane_mask hipify_ballot_sync(hipify::detail::mask_argument mask, int predicate) {
  return hipify_ballot(predicate) & mask;
}
__device__ __forceinline__ int hipify_any_sync(hipify::detail::mask_argument mask, int predicate) {
  return hipify_ballot_sync(mask, predicate) != 0;
}
__device__ __forceinline__ int hipify_all_sync(hipify::detail::mask_argument mask, int predicate) {
  return hipify_ballot_sync(mask, !predicate) == 0;
}
__device__ __forceinline__ int hipify_uni_sync(hipify::detail::mask_argument mask, int predicate) {
  const int all = hipify_all_sync(mask, predicate), any = hipify_any_sync(mask, predicate);
  return all == any;
}

// Shuffles. The mask only names the lanes to wait for, and they are already in step.

#define HIPIFY_DEFINE_SHUFFLE(name, Selector, implementation)                                                  \
  template <class T>                                                                                           \
  __device__ __forceinline__ hipify::detail::promoted<T> name(HIPIFY_MAYBE_UNSET T value, Selector selector,   \
                                                              int width = HIPIFY_WARP_SIZE) {                  \
    return hipify::detail::implementation<hipify::detail::promoted<T>>(value, unsigned(selector), width);      \
  }                                                                                                            \
  template <class T>                                                                                           \
  __device__ __forceinline__ hipify::detail::promoted<T> name##_sync(                                          \
      hipify::detail::mask_argument, HIPIFY_MAYBE_UNSET T value, Selector selector,                            \
      int width = HIPIFY_WARP_SIZE) {                                                                          \
    return name(value, selector, width);                                                                       \
  }
HIPIFY_DEFINE_SHUFFLE(hipify_shfl, int, shuffle)
HIPIFY_DEFINE_SHUFFLE(hipify_shfl_up, unsigned, shuffle_up)
HIPIFY_DEFINE_SHUFFLE(hipify_shfl_down, unsigned, shuffle_down)
HIPIFY_DEFINE_SHUFFLE(hipify_shfl_xor, int, shuffle_xor)
#undef HIPIFY_DEFINE_SHUFFLE

// Matches compare bits: a NaN equals itself, and -0 differs from 0.

template <class T>
__device__ __forceinline__ hipify_lane_mask hipify_match_any_sync(hipify::detail::mask_argument mask, T value) {
  namespace detail = hipify::detail;
  const unsigned long long bits = detail::bits_to_match(value);
  const bool is_short = bits >> detail::short_key_bits == 0;
  if (__builtin_constant_p(is_short) && is_short) return detail::match_short_key(unsigned(bits)) & mask;
  unsigned long long equals = 0;
  // One round for each distinct value. Every lane stays to the end, so the loop never diverges.
  for (unsigned long long pending = detail::wavefront_ballot(true); pending;) {
    const int leader = __builtin_ctzll(pending);
    const T theirs = detail::move_words(value, [leader](int word) { return __builtin_amdgcn_readlane(word, leader); });
    const bool same = bits == detail::bits_to_match(theirs);
    const unsigned long long group = detail::wavefront_ballot(same);
    if (same) equals = group;
    pending &= ~group;
  }
  return detail::own_part(equals) & mask;
}

template <class T>
__device__ __forceinline__ hipify_lane_mask hipify_match_all_sync(hipify::detail::mask_argument mask, T value,
                                                                  int* all_equal) {
  namespace detail = hipify::detail;
  const hipify_lane_mask members = hipify_ballot_sync(mask, 1);
  const T first = detail::read_lane(value, detail::lowest_lane(members | hipify_lanemask_eq()));
  *all_equal = hipify_all_sync(mask, detail::bits_to_match(first) == detail::bits_to_match(value));
  return *all_equal ? members : 0;
}

// Reductions.

#define HIPIFY_DEFINE_REDUCTION(name, T, combined)                                      \
  __device__ __forceinline__ T name(hipify::detail::mask_argument mask, T value) {      \
    return hipify::detail::reduce_integers(mask, value, [](T a, T b) { return combined; }); \
  }
HIPIFY_DEFINE_REDUCTION(hipify_reduce_add_sync, int, int(unsigned(a) + unsigned(b)))
HIPIFY_DEFINE_REDUCTION(hipify_reduce_min_sync, int, a < b ? a : b)
HIPIFY_DEFINE_REDUCTION(hipify_reduce_max_sync, int, a < b ? b : a)
HIPIFY_DEFINE_REDUCTION(hipify_reduce_add_sync, unsigned, a + b)
HIPIFY_DEFINE_REDUCTION(hipify_reduce_min_sync, unsigned, a < b ? a : b)
HIPIFY_DEFINE_REDUCTION(hipify_reduce_max_sync, unsigned, a < b ? b : a)
HIPIFY_DEFINE_REDUCTION(hipify_reduce_and_sync, unsigned, a & b)
HIPIFY_DEFINE_REDUCTION(hipify_reduce_or_sync, unsigned, a | b)
HIPIFY_DEFINE_REDUCTION(hipify_reduce_xor_sync, unsigned, a ^ b)
#undef HIPIFY_DEFINE_REDUCTION

#endif
#endif
