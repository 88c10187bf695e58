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

// Which runs a lane of the wavefront holds of A. `blocks` lists as bits those that any lane has in a run.
struct a_layout {
#if HIPIFY_WMMA
  static constexpr int runs = 1, length = 4;
  static constexpr unsigned blocks[] = {15};
  static HIPIFY_INTRINSIC run run_at(unsigned lane, int) { return {lane / 8 % 4, lane % 8, 0}; }
#elif HIPIFY_MFMA >= 3
  // The first run stays in the lane, and the second goes to the other warp.
  static constexpr int runs = 2, length = 2;
  static constexpr unsigned blocks[] = {15, 15};
  static HIPIFY_INTRINSIC run run_at(unsigned lane, int index) { return {lane / 8 % 4, lane % 8, (lane / 32 ^ index) * 2}; }
#else
  static constexpr int runs = 2, length = 4;
  static constexpr unsigned blocks[] = {3, 12};
  static HIPIFY_INTRINSIC run run_at(unsigned lane, int index) { return {lane / 8 % 2 + 2 * index, lane % 8, 0}; }
#endif
};

// The same of B. WMMA has room for 16 lines, of which only those count whose sums come first in each lane.
struct b_layout {
#if HIPIFY_WMMA == 4
  static constexpr int runs = 1, length = 4;
  static constexpr unsigned blocks[] = {3};
  static HIPIFY_INTRINSIC run run_at(unsigned lane, int) { return {lane / 16 % 2, (lane & 8) / 2 + lane % 4, 0}; }
#elif HIPIFY_WMMA == 3
  static constexpr int runs = 1, length = 4;
  static constexpr unsigned blocks[] = {3};
  static HIPIFY_INTRINSIC run run_at(unsigned lane, int) { return {lane / 16 % 2, lane % 2 * 4 + lane % 8 / 2, 0}; }
#elif HIPIFY_MFMA >= 3
  static constexpr int runs = 1, length = 2;
  static constexpr unsigned blocks[] = {3};
  static HIPIFY_INTRINSIC run run_at(unsigned lane, int) { return {lane / 16 % 2, lane % 8, (lane & 8) / 4}; }
#else
  static constexpr int runs = 1, length = 2;
  static constexpr unsigned blocks[] = {3};
  static HIPIFY_INTRINSIC run run_at(unsigned lane, int) { return {lane / 8 % 2, lane / 16 % 2 * 4 + lane % 4, (lane & 4) / 2}; }
#endif
};

template <class Layout> struct tile {
  using layout = Layout;
  unsigned words[Layout::runs * Layout::length];
};
using a_tile = tile<a_layout>;
using b_tile = tile<b_layout>;

// The sparse instructions want half of each warp's B in the other warp's lanes: each lane takes that of this one.
constexpr bool exchanges_b = HIPIFY_MFMA >= 3;
HIPIFY_INTRINSIC bool has_own_row() { return wavefront_lane() / 8 % 2 == wavefront_lane() / 32; }
HIPIFY_INTRINSIC unsigned lane_for_unit() { return exchanges_b && !has_own_row() ? wavefront_lane() ^ 40 : wavefront_lane(); }

// Where both warps load a B together, they also load it as the unit wants it. The optimiser drops the form that is unused.
// Both count as present only where they also pick the same tile of an array.
struct b_operand {
  b_tile own, for_unit;
  bool is_ready;
};

HIPIFY_INTRINSIC b_tile for_unit(b_operand b, company other_warp) {
  if (!exchanges_b) return b.own;
  const bool is_ready = other_warp == company::present && __builtin_constant_p(b.is_ready) && b.is_ready;
  return is_ready ? b.for_unit : read_wavefront_lane(b.own, lane_for_unit());
}

// One of `Count` tiles of sums. Lane 16h + i holds the columns 4h to 4h + 3 of row i.
template <class Sum, size_t Count> struct sum_tile {
  using sum = Sum;
  // WMMA writes eight registers, so many tiles fit only if it writes them elsewhere.
  static constexpr bool is_added_apart = HIPIFY_WMMA && Count > 16;
  vector<Sum, 4> sums;
};

HIPIFY_INTRINSIC unsigned in_own_warp(unsigned lane) { return (wavefront_lane() & 32) + lane; }

// A lane's share of the operand in PTX's registers, of which lane 4i + j of its warp holds word j of line i.
template <class Layout, int Blocks> HIPIFY_INTRINSIC tile<Layout> tile_of(const unsigned (&registers)[Blocks], unsigned lane) {
  // Even lanes first offer an even block and odd ones an odd block, and then the other way round.
  unsigned offered[Blocks];
#pragma unroll
  for (int i = 0; i < Blocks; ++i) offered[i] = word_at(line<format::f16, 2>{{registers[i], registers[i ^ 1]}}, own_lane() % 2);
  tile<Layout> made;
#pragma unroll
  for (int at = 0; at < Layout::runs * Layout::length; at += 2) {
    const run own = Layout::run_at(lane, at / Layout::length);
    const unsigned wanted = Layout::blocks[at / Layout::length], is_odd = own.block % 2;
    line<format::f16, 2> pair;
#pragma unroll
    for (unsigned turn = 0; turn < 2; ++turn) {
      const unsigned source = (lane & 32) + 4 * own.line + own.start + at % Layout::length + (is_odd ^ turn);
      const unsigned low = read_wavefront_lane(offered[turn], source), high = read_wavefront_lane(offered[(2 + turn) % Blocks], source);
      pair.words[turn] = wanted < 4 || (wanted & 3 && own.block < 2) ? low : high;
    }
    made.words[at] = word_at(pair, is_odd), made.words[at + 1] = word_at(pair, !is_odd);
  }
  return made;
}

// The sums as operands.h lays them out.
template <class Sum> HIPIFY_INTRINSIC result<Sum, 2, 1> by_quads(vector<Sum, 4> sums) {
  constexpr int rotate_by_8 = 0x128, all_rows = 0xf, first_eight = 0x3, last_eight = 0xc;
  const auto words = __builtin_bit_cast(vector<int, 4>, sums);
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
