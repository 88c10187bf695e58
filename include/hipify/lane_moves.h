// Fixed exchanges between the lanes of a wavefront, each by the cheapest instruction that the GPU has.
#ifndef HIPIFY_LANE_MOVES_H
#define HIPIFY_LANE_MOVES_H

#include "implicit.h"

#if defined(__HIP__)
namespace hipify {
namespace detail {

template <int control> __device__ __forceinline__ int move_in_row(int word) {
  return __builtin_amdgcn_update_dpp(0, word, control, 0xf, 0xf, true);
}

// The word of one member of the caller's quad.
__device__ __forceinline__ int from_quad_member(int word, int member) {
  return member == 0   ? move_in_row<0x00>(word)
         : member == 1 ? move_in_row<0x55>(word)
         : member == 2 ? move_in_row<0xaa>(word)
                       : move_in_row<0xff>(word);
}

// The word of the lane whose number differs in one bit, up to 16. An inactive lane gives 0.
template <int bit> __device__ __forceinline__ int from_across(int word) {
  constexpr int swap_neighbours = 0xb1, swap_pairs = 0x4e;
  if (bit < 4) return move_in_row<bit == 1 ? swap_neighbours : swap_pairs>(word);
#if defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
  constexpr int flip_in_row = 0x160;
  if (bit < 16) return move_in_row<flip_in_row | bit % 16>(word);
  return int(__builtin_amdgcn_permlanex16(0, unsigned(word), 0x76543210, 0xfedcba98, false, true));
#else
  constexpr int rotate_row_by_8 = 0x128;
  return bit == 8 ? move_in_row<rotate_row_by_8>(word) : __builtin_amdgcn_ds_swizzle(word, bit << 10 | 0x1f);
#endif
}

__device__ __forceinline__ bool is_one_lane_bit(unsigned flip) { return flip - 1 < 16 && !(flip & (flip - 1)); }

// The same for a bit that the optimiser knows.
__device__ __forceinline__ int from_across(int word, unsigned bit) {
  return bit == 1   ? from_across<1>(word)
         : bit == 2 ? from_across<2>(word)
         : bit == 4 ? from_across<4>(word)
         : bit == 8 ? from_across<8>(word)
                    : from_across<16>(word);
}

// The word of the lane that is a power of two earlier or later in the caller's row of 16, or 0 beyond the row.
template <bool later> __device__ __forceinline__ int from_along_row(int word, unsigned distance) {
  constexpr int shift = later ? 0x100 : 0x110;
  return distance == 1   ? move_in_row<shift | 1>(word)
         : distance == 2 ? move_in_row<shift | 2>(word)
         : distance == 4 ? move_in_row<shift | 4>(word)
                         : move_in_row<shift | 8>(word);
}

// The sum of the words up to the caller's, within a segment of 16 or 32 lanes.
template <int width> __device__ __forceinline__ unsigned running_sum(unsigned word) {
#pragma unroll
  for (unsigned distance = 1; distance < 16; distance *= 2) word += unsigned(from_along_row<false>(int(word), distance));
  if (width == 16) return word;
  constexpr int odd_rows = 0xa;
#if defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
  constexpr int stay = 0xe4;
  const int last_of_other_row = int(__builtin_amdgcn_permlanex16(0, word, ~0u, ~0u, false, true));
  return word + unsigned(__builtin_amdgcn_update_dpp(0, last_of_other_row, stay, odd_rows, 0xf, false));
#else
  constexpr int last_of_row_before = 0x142;
  return word + unsigned(__builtin_amdgcn_update_dpp(0, int(word), last_of_row_before, odd_rows, 0xf, false));
#endif
}

}  // namespace detail
}  // namespace hipify
#endif

#endif
