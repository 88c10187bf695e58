// Runs one block on one thread of the CPU: a fiber for each lane, or a plain loop where lanes never meet.
#include <sched.h>
#include <sys/mman.h>

#include <algorithm>
#include <csetjmp>
#include <cstring>

#include "wavefront.h"

// Saves the caller's registers on its stack and that stack in *from, then resumes the stack 'to'.
extern "C" __attribute__((naked, noinline)) void switch_stacks(void** from, void* to) {
  asm("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15; mov %rsp, (%rdi);"
      "mov %rsi, %rsp; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret");
}

namespace {

constexpr int MOST_THREADS = 1024;
// The odd part keeps the tops of the stacks out of each other's cache sets.
constexpr size_t STACK_BYTES = (1 << 19) + 320;
// After so many meetings the other wavefronts get a turn, in case this one polls for them.
constexpr int TURN = 1024;

enum class Wait : u32 { Meeting, Sleep, Barrier };

struct alignas(64) Lane {
  void* stack;
  u32 thread, id[3], offered;
  Wait wait;
  // For each call on the stack: the header and the round of each loop that the lane is in, then its
  // block and the number of meetings and calls within that block. Lower compares as earlier.
  u32 length, frame, progress[262];
};

// Each is a mask of lanes.
struct Wavefront {
  u64 ready, waiting, at_barrier;
};

struct Block {
  Lane lanes[MOST_THREADS];
  Wavefront wavefronts[MOST_THREADS / WAVE];
  Meeting meeting;
  Launch* launch;
  u32 id[3];
  const void* hidden_arguments;
  void* scheduler;
  jmp_buf on_trap;
  alignas(64) char stacks[MOST_THREADS][STACK_BYTES];
};

__attribute__((tls_model("initial-exec"))) thread_local Block* block;
__attribute__((tls_model("initial-exec"))) thread_local Lane* lane;

Lane& take_ready_lane(u32 wavefront) {
  u64& ready = block->wavefronts[wavefront].ready;
  lane = &block->lanes[wavefront * WAVE + __builtin_ctzll(ready)];
  ready &= ready - 1;
  return *lane;
}

// Going straight to the next lane keeps the CPU's prediction of returns right.
void give_way() {
  Lane& own = *lane;
  const u32 wavefront = own.thread / WAVE;
  switch_stacks(&own.stack, block->wavefronts[wavefront].ready ? take_ready_lane(wavefront).stack : block->scheduler);
}

void pause(Wait wait, u32 offered) {
  if (!lane->length) not_modelled("a meeting of lanes at an intrinsic that isn't convergent");
  ++lane->progress[lane->length - 1];
  lane->wait = wait, lane->offered = offered;
  block->wavefronts[lane->thread / WAVE].waiting |= u64{1} << lane->thread % WAVE;
  give_way();
}

void lane_main() {
  block->launch->kernel->entry(block->launch->arguments);
  give_way();
}

int compare_progress(const Lane& a, const Lane& b) {
  for (u32 i = 0, end = std::min(a.length, b.length); i < end; ++i)
    if (a.progress[i] != b.progress[i]) return a.progress[i] < b.progress[i] ? -1 : 1;
  return int(a.length) - int(b.length);
}

// The lanes that are furthest behind go first, so lanes that diverged meet again as early as they can.
Wait hold_first_meeting(u32 wavefront) {
  const Lane *lanes = &block->lanes[wavefront * WAVE], *first = nullptr;
  u64 &waiting = block->wavefronts[wavefront].waiting, active = 0;
  for (u64 rest = waiting; rest; rest &= rest - 1) {
    const int at = __builtin_ctzll(rest), order = first ? compare_progress(lanes[at], *first) : -1;
    if (order < 0) first = &lanes[at], active = 0;
    if (order <= 0) active |= u64{1} << at;
  }
  waiting &= ~active;
  block->meeting.active = active;
  if (first->wait == Wait::Meeting)
    for (int at = 0; at < WAVE; ++at) block->meeting.values[at] = active >> at & 1 ? lanes[at].offered : 0;
  return first->wait;
}

// Runs a wavefront until it ends, reaches a barrier or has had its turn. True in the last case.
bool take_turn(u32 index) {
  Wavefront& wavefront = block->wavefronts[index];
  // Like s_barrier, this also stops the lanes that wait in another branch.
  if (wavefront.at_barrier) return false;
  for (int meetings = 0;; ++meetings) {
    if (wavefront.ready) switch_stacks(&block->scheduler, take_ready_lane(index).stack);
    if (!wavefront.waiting) return false;
    if (meetings == TURN) return true;
    const Wait wait = hold_first_meeting(index);
    (wait == Wait::Barrier ? wavefront.at_barrier : wavefront.ready) = block->meeting.active;
    if (wait != Wait::Meeting) return wait == Wait::Sleep;
  }
}

void run_wavefronts(u32 count) {
  for (u32 rounds = 1;; ++rounds) {
    bool running = false, at_barrier = false;
    for (u32 index = 0; index < count; ++index) running |= take_turn(index);
    if (running) {
      // It may be another block that they wait for.
      if (block->launch->cooperative || rounds % 64 == 0) sched_yield();
      continue;
    }
    for (Wavefront* wavefront = block->wavefronts; wavefront < block->wavefronts + count; ++wavefront) {
      at_barrier |= wavefront->at_barrier != 0;
      wavefront->ready = wavefront->at_barrier, wavefront->at_barrier = 0;
    }
    if (!at_barrier) return;
  }
}

template <class Visit> void for_each_thread(const u32 (&size)[3], Visit visit) {
  u32 thread = 0;
  for (u32 z = 0; z < size[2]; ++z)
    for (u32 y = 0; y < size[1]; ++y)
      for (u32 x = 0; x < size[0]; ++x) {
        Lane& next = visit(thread);
        next.thread = thread++, next.id[0] = x, next.id[1] = y, next.id[2] = z, next.length = next.frame = 0;
        if (!block->launch->kernel->lanes_meet) block->launch->kernel->entry(block->launch->arguments);
      }
}

Lane& start_fiber(u32 thread) {
  void** top = reinterpret_cast<void**>(block->stacks[thread] + STACK_BYTES);
  top[-2] = reinterpret_cast<void*>(lane_main);
  block->lanes[thread].stack = top - 8;
  block->wavefronts[thread / WAVE].ready |= u64{1} << thread % WAVE;
  return block->lanes[thread];
}

}  // namespace

bool run_block(Launch& launch, u64 index) {
  if (!block) {
    void* memory = mmap(nullptr, sizeof(Block), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) not_modelled("more stacks than this machine has room for");
    madvise(memory, sizeof(Block), MADV_NOHUGEPAGE);
    block = static_cast<Block*>(memory);
  }
  block->launch = &launch;
  u32 size[3];
  for (int axis = 0; axis < 3; ++axis) {
    block->id[axis] = index % launch.blocks_along(axis), index /= launch.blocks_along(axis);
    size[axis] = std::min(launch.block[axis], launch.grid[axis] - block->id[axis] * launch.block[axis]);
  }
  if (_setjmp(block->on_trap)) return false;
  if (launch.kernel->lanes_meet) {
    memset(block->wavefronts, 0, sizeof block->wavefronts);
    for_each_thread(size, start_fiber);
    run_wavefronts((size[0] * size[1] * size[2] + WAVE - 1) / WAVE);
  } else {
    lane = block->lanes;
    for_each_thread(size, [](u32) -> Lane& { return *lane; });
  }
  return true;
}

Launch& current_launch() { return *block->launch; }
int thread_id() { return lane->thread; }
void wait_at_barrier() { pause(Wait::Barrier, 0); }
void sleep_wavefront() { pause(Wait::Sleep, 0); }
const Meeting& meet(u32 value) { return pause(Wait::Meeting, value), block->meeting; }

// A lane's own variables lie just above this frame.
bool is_on_own_stack(const void* pointer) {
  return uintptr_t(pointer) - uintptr_t(__builtin_frame_address(0)) < STACK_BYTES;
}

INTRINSIC u32 amdgcn_workitem_id_x() { return lane->id[0]; }
INTRINSIC u32 amdgcn_workitem_id_y() { return lane->id[1]; }
INTRINSIC u32 amdgcn_workitem_id_z() { return lane->id[2]; }
INTRINSIC u32 amdgcn_workgroup_id_x() { return block->id[0]; }
INTRINSIC u32 amdgcn_workgroup_id_y() { return block->id[1]; }
INTRINSIC u32 amdgcn_workgroup_id_z() { return block->id[2]; }
INTRINSIC const void* amdgcn_implicitarg_ptr() { return block->hidden_arguments; }
INTRINSIC const void* amdgcn_dispatch_ptr() { return block->launch->packet; }

// The rest is called by what retarget.py adds to a kernel.

INTRINSIC void wavefront_start(const void* hidden_arguments) { block->hidden_arguments = hidden_arguments; }
INTRINSIC void wavefront_trap() { _longjmp(block->on_trap, 1); }
INTRINSIC void wavefront_step() { pause(Wait::Meeting, 0); }

// Gives what wavefront_return needs to leave the call.
INTRINSIC u32 wavefront_call() {
  Lane& own = *lane;
  if (own.length > 200) not_modelled("lanes that meet so deep in calls");
  if (own.length) ++own.progress[own.length - 1];
  const u32 caller = own.frame;
  own.frame = own.length;
  return caller;
}

INTRINSIC void wavefront_return(u32 caller) { lane->length = lane->frame, lane->frame = caller; }

INTRINSIC void wavefront_enter(u32 place, u32 loop_depth, u32 heads_loop) {
  Lane& own = *lane;
  const u32 loops_end = own.frame + 2 * loop_depth;
  if (heads_loop) {
    const bool repeats = own.length > loops_end && own.progress[loops_end - 2] == place;
    own.progress[loops_end - 2] = place;
    own.progress[loops_end - 1] = repeats ? own.progress[loops_end - 1] + 1 : 0;
  }
  own.progress[loops_end] = place, own.progress[loops_end + 1] = 0;
  own.length = loops_end + 2;
}
