// PTX's barriers: those of a whole block, and the counting ones in shared memory (`mbarrier`).
#ifndef HIPIFY_PTX_BARRIER_H
#define HIPIFY_PTX_BARRIER_H

#include "../device/barrier_votes.h"
#include "atomic.h"

#if defined(__HIP__)
namespace hipify_ptx {

// With every thread of the block taking part, one barrier serves for all sixteen.
HIPIFY_INTRINSIC void bar_sync(reg<uint32_t>) { __syncthreads(); }
HIPIFY_INTRINSIC reg<uint32_t> bar_popc(reg<uint32_t>, reg<bool> vote) { return hipify_syncthreads_count(vote.value); }
HIPIFY_INTRINSIC reg<bool> bar_and(reg<uint32_t>, reg<bool> vote) { return hipify_syncthreads_and(vote.value); }
HIPIFY_INTRINSIC reg<bool> bar_or(reg<uint32_t>, reg<bool> vote) { return hipify_syncthreads_or(vote.value); }

namespace detail {

// An mbarrier holds the arrivals still awaited in bits 0 to 19, those of a whole phase above, and the phase on top.
constexpr int count_bits = 20;
constexpr uint64_t count_mask = (1 << count_bits) - 1, phase_bit = 1ull << 63;
constexpr flags in_block = in_shared | cta;

HIPIFY_INTRINSIC uint64_t arrive(address at, uint64_t arrivals, uint64_t leaving) {
  return update<in_block | acq_rel, uint64_t>(at, [=](uint64_t state) {
    state -= arrivals + (leaving << count_bits);
    return state & count_mask ? state : (state ^ phase_bit) | (state >> count_bits & count_mask);
  });
}

}  // namespace detail

HIPIFY_INTRINSIC void mbarrier_init(address at, reg<uint32_t> count) {
  st<uint64_t, detail::in_block | relaxed>(at, uint64_t(count.value) << detail::count_bits | count.value);
}
HIPIFY_INTRINSIC reg<uint64_t> mbarrier_arrive(address at, reg<uint32_t> count = 1) {
  return detail::arrive(at, count.value, 0);
}
HIPIFY_INTRINSIC reg<uint64_t> mbarrier_arrive_drop(address at, reg<uint32_t> count = 1) {
  return detail::arrive(at, count.value, count.value);
}
HIPIFY_INTRINSIC reg<uint32_t> mbarrier_pending_count(reg<uint64_t> state) { return state.value & detail::count_mask; }

// Without `.noinc`, the arrival for a thread's copies cancels itself. What remains is that they are visible.
HIPIFY_INTRINSIC void mbarrier_copies_done(address at) { detail::arrive(at, 0, 0); }

// The last operand only suggests how long to wait.
HIPIFY_INTRINSIC reg<bool> mbarrier_test_parity(address at, reg<uint32_t> parity, reg<uint32_t> = 0) {
  if (ld<uint64_t, detail::in_block | acquire>(at).value >> 63 != parity.value % 2) return true;
  __builtin_amdgcn_s_sleep(1);
  return false;
}
HIPIFY_INTRINSIC reg<bool> mbarrier_test(address at, reg<uint64_t> state, reg<uint32_t> = 0) {
  return mbarrier_test_parity(at, state.value >> 63);
}

}  // namespace hipify_ptx
#endif

#endif
