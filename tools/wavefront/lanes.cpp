// The AMD intrinsics that place a lane or pass values between lanes.
#include <cstring>

#include "wavefront.h"

namespace {

// The lane that a data-parallel move reads, or -1 where it falls off its row.
int dpp_source(int lane, u32 control) {
  const int row = lane & ~15, at = lane & 15, by = control & 15;
  if (control < 0x100) return (lane & ~3) | (control >> 2 * (lane & 3) & 3);
  switch (control & ~15u) {
    case 0x100: return at + by < 16 ? lane + by : -1;
    case 0x110: return at >= by ? lane - by : -1;
    case 0x120: return row | ((at - by) & 15);
    case 0x150: return row | by;
    case 0x160: return row | (at ^ by);
  }
  switch (control) {
    case 0x130: return lane + 1;
    case 0x134: return (lane + 1) % WAVE;
    case 0x138: return lane - 1;
    case 0x13c: return (lane + WAVE - 1) % WAVE;
    case 0x140: return lane ^ 15;
    case 0x141: return lane ^ 7;
    case 0x142: return row - 1;
    case 0x143: return lane >= 32 ? 31 : -1;
  }
  not_modelled("this control of a data-parallel move");
}

u64 ballot(const Meeting& met) {
  u64 votes = 0;
  for (int lane = 0; lane < WAVE; ++lane) votes |= u64{met.values[lane]} << lane;
  return votes;
}

u64 lanes_below() { return (u64{1} << lane_id()) - 1; }

template <class T, class Move> T by_words(T value, Move move) {
  u32 words[sizeof(T) / 4];
  memcpy(words, &value, sizeof(T));
  for (u32& word : words) word = move(word);
  memcpy(&value, words, sizeof(T));
  return value;
}

}  // namespace

INTRINSIC u32 amdgcn_wavefrontsize() { return WAVE; }
INTRINSIC u32 amdgcn_mbcnt_lo(u32 mask, u32 base) { return base + __builtin_popcount(mask & u32(lanes_below())); }
INTRINSIC u32 amdgcn_mbcnt_hi(u32 mask, u32 base) { return base + __builtin_popcount(mask & lanes_below() >> 32); }

INTRINSIC u64 amdgcn_ballot_i64(u32 vote) { return ballot(MEET(vote & 1)); }
INTRINSIC u32 amdgcn_ballot_i32(u32 vote) { return ballot(MEET(vote & 1)); }
INTRINSIC u32 amdgcn_ds_bpermute(u32 address, u32 value) { return MEET(value).values[address / 4 % WAVE]; }
INTRINSIC u32 amdgcn_readlane_i32(u32 value, u32 lane) { return MEET(value).values[lane % WAVE]; }
INTRINSIC u32 amdgcn_readfirstlane_i32(u32 value) {
  const Meeting& met = MEET(value);
  return met.values[__builtin_ctzll(met.active)];
}
INTRINSIC u32 amdgcn_ds_swizzle(u32 value, u32 pattern) {
  const int lane = lane_id();
  const int masked = (lane & 32) | (((lane & pattern) | pattern >> 5) ^ pattern >> 10) % 32;
  return MEET(value).values[pattern & 0x8000 ? dpp_source(lane, pattern & 0xff) : masked];
}
INTRINSIC u32 amdgcn_update_dpp_i32(u32 old, u32 value, u32 control, u32 rows, u32 banks, u32 zero_fill) {
  const Meeting& met = MEET(value);
  const int lane = lane_id(), source = dpp_source(lane, control);
  if (!(rows >> lane / 16 & 1) || !(banks >> lane / 4 % 4 & 1)) return old;
  return met.has(source) ? met.values[source] : zero_fill & 1 ? 0 : old;
}
// Each lane reads from the other row of its pair. Sixteen nibbles say from where.
INTRINSIC u32 amdgcn_permlanex16_i32(u32 old, u32 value, u32 low, u32 high, u32, u32 zero_fill) {
  const Meeting& met = MEET(value);
  const int lane = lane_id(), source = ((lane & ~15) ^ 16) | ((u64{high} << 32 | low) >> 4 * (lane & 15) & 15);
  return met.has(source) ? met.values[source] : zero_fill & 1 ? 0 : old;
}

// The optimiser gives these moves the type of what they carry.
#define CARRYING(T, suffix)                                                                        \
  INTRINSIC T amdgcn_readlane_##suffix(T value, u32 lane) {                                        \
    return by_words(value, [=](u32 word) { return amdgcn_readlane_i32(word, lane); });             \
  }                                                                                                \
  INTRINSIC T amdgcn_readfirstlane_##suffix(T value) { return by_words(value, amdgcn_readfirstlane_i32); }
CARRYING(u64, i64)
CARRYING(float, f32)
CARRYING(double, f64)
