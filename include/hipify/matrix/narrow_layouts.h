// The operands and sums of PTX's 16 by 8 products, laid out for the GPU's matrix unit.
//
// In PTX, each register of an operand is a block of eight lines of four words. A has the blocks 0 and 2 for its first
// eight rows, and 1 and 3 for the others. B has two. Whatever the layout, a warp holds all of its own tiles.
#ifndef HIPIFY_MATRIX_NARROW_LAYOUTS_H
#define HIPIFY_MATRIX_NARROW_LAYOUTS_H

#include "product.h"

#if defined(__HIP__) && (HIPIFY_MFMA || HIPIFY_WMMA)
namespace hipify::detail::matrix::narrow {

// Neighbouring words of one line.
struct run {
  unsigned block, line, start;
};

// Which runs a lane holds of A. `blocks` lists as bits those that any lane has in a run.
struct a_layout {
#if HIPIFY_WMMA == 4
  static constexpr int runs = 1, length = 4;
  static constexpr unsigned blocks[] = {15};
  static HIPIFY_INTRINSIC run run_at(int) { return {own_lane() / 8, own_lane() % 8, 0}; }
#elif HIPIFY_MFMA >= 3
  // The first run stays in the lane, and the second goes to the other warp.
  static constexpr int runs = 2, length = 2;
  static constexpr unsigned blocks[] = {15, 15};
  static HIPIFY_INTRINSIC run run_at(int index) { return {own_lane() / 8, own_lane() % 8, (wavefront_lane() / 32 ^ index) * 2}; }
#else
  static constexpr int runs = 2, length = 4;
  static constexpr unsigned blocks[] = {3, 12};
  static HIPIFY_INTRINSIC run run_at(int index) { return {own_lane() / 8 % 2 + 2 * index, own_lane() % 8, 0}; }
#endif
};

// The same of B. WMMA has room for 16 lines, of which only those count whose sums come first in each lane.
struct b_layout {
#if HIPIFY_WMMA == 4
  static constexpr int runs = 1, length = 4;
  static constexpr unsigned blocks[] = {3};
  static HIPIFY_INTRINSIC run run_at(int) { return {own_lane() / 16, (own_lane() & 8) / 2 + own_lane() % 4, 0}; }
#elif HIPIFY_WMMA == 3
  static constexpr int runs = 2, length = 4;
  static constexpr unsigned blocks[] = {1, 2};
  static HIPIFY_INTRINSIC run run_at(int index) { return {unsigned(index), own_lane() % 2 * 4 + own_lane() % 8 / 2, 0}; }
#elif HIPIFY_MFMA >= 3
  static constexpr int runs = 1, length = 2;
  static constexpr unsigned blocks[] = {3};
  static HIPIFY_INTRINSIC run run_at(int) { return {own_lane() / 16, own_lane() % 8, (own_lane() & 8) / 4}; }
#else
  static constexpr int runs = 1, length = 2;
  static constexpr unsigned blocks[] = {3};
  static HIPIFY_INTRINSIC run run_at(int) { return {own_lane() / 8 % 2, own_lane() / 16 * 4 + own_lane() % 4, (own_lane() & 4) / 2}; }
#endif
};

template <class Layout> struct tile {
  using layout = Layout;
  unsigned words[Layout::runs * Layout::length];
};
using a_tile = tile<a_layout>;
using b_tile = tile<b_layout>;

// Lane 16h + i holds the columns 4h to 4h + 3 of row i.
template <class Sum> struct sum_tile {
  vector<Sum, 4> sums;
};

HIPIFY_INTRINSIC unsigned in_own_warp(unsigned lane) { return (wavefront_lane() & 32) + lane; }

// From PTX's registers, in which lane 4i + j holds word j of line i.
template <class Layout, int Blocks> HIPIFY_INTRINSIC tile<Layout> tile_of(const unsigned (&registers)[Blocks]) {
  tile<Layout> made{};
#pragma unroll
  for (int at = 0; at < Layout::runs * Layout::length; ++at) {
    const run own = Layout::run_at(at / Layout::length);
    const unsigned source = in_own_warp(4 * own.line + own.start + at % Layout::length);
    unsigned word = 0;
#pragma unroll
    for (unsigned block = 0; block < Blocks; ++block) {
      const unsigned wanted = Layout::blocks[at / Layout::length];
      if (!(wanted >> block & 1)) continue;
      const unsigned fetched = read_wavefront_lane(registers[block], source);
      word = wanted % (1 << block) == 0 || own.block == block ? fetched : word;
    }
    made.words[at] = word;
  }
  return made;
}

// The sums as operands.h lays them out.
template <class Sum> HIPIFY_INTRINSIC result<Sum, 2, 1> by_quads(sum_tile<Sum> from) {
  constexpr int rotate_by_8 = 0x128, all_rows = 0xf, first_eight = 0x3, last_eight = 0xc;
  const auto words = __builtin_bit_cast(vector<int, 4>, from.sums);
  const unsigned source = in_own_warp(own_lane() % 4 * 8 + own_lane() / 4);
  result<Sum, 2, 1> moved;
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    const int first = words[i], second = words[2 + i];
    const int upper = __builtin_amdgcn_update_dpp(first, second, rotate_by_8, all_rows, last_eight, false);
    const int lower = __builtin_amdgcn_update_dpp(second, first, rotate_by_8, all_rows, first_eight, false);
    moved.at[0][0][i] = num::bit_cast<Sum>(read_wavefront_lane(upper, source));
    moved.at[0][1][i] = num::bit_cast<Sum>(read_wavefront_lane(lower, source));
  }
  return moved;
}

}  // namespace hipify::detail::matrix::narrow
#endif

#endif
