// The intrinsics that wait, tell the time or signal the host.
#include "wavefront.h"

namespace {

// Time passes as it is read, so that a timed wait ends soon and results repeat.
u64 nanoseconds() {
  static thread_local u64 now;
  return now += 997;
}

}  // namespace

INTRINSIC void amdgcn_s_barrier() { wait_at_barrier(); }
INTRINSIC void amdgcn_wave_barrier() { meet(0); }
INTRINSIC void amdgcn_s_sleep(u32) { sleep_wavefront(); }
INTRINSIC u64 amdgcn_s_memtime() { return nanoseconds(); }
INTRINSIC u64 amdgcn_s_memrealtime() { return nanoseconds() / 10; }

// The host polls for messages, and the model's accesses are complete when they return.
INTRINSIC void amdgcn_s_sendmsg(u32, u32) {}
INTRINSIC void amdgcn_s_waitcnt(u32) {}
INTRINSIC void amdgcn_s_setprio(u32) {}
INTRINSIC void amdgcn_sched_barrier(u32) {}
// Every block is on the first compute unit.
INTRINSIC u32 amdgcn_s_getreg(u32) { return 0; }

INTRINSIC void wavefront_assembly() { not_modelled("inline assembly"); }
