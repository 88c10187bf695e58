// Keeps the data of asynchronous copies in registers, so that their loads stay in flight while the thread works.
//
// The function that waits owns the registers, and the copies may start in any function that it calls. They find the
// registers through an address that exists only while the code is optimised: a copy is held where the optimiser has
// followed that address all the way, and any other is stored at once.
#ifndef HIPIFY_HELD_COPIES_H
#define HIPIFY_HELD_COPIES_H

#include "implicit.h"

// On gfx11 the operands and sums of mma.sync take twice the registers, so by default no copy is held beside it.
#if defined(__GFX11__) && !defined(HIPIFY_HELD_COPIES)
#define HIPIFY_HOLDS_BESIDE_MMA false
#else
#define HIPIFY_HOLDS_BESIDE_MMA true
#endif

// The most copies of one size that a run of statements holds. Each takes a register for each word, and one more.
#ifndef HIPIFY_HELD_COPIES
#define HIPIFY_HELD_COPIES 8
#endif

#if defined(__HIP__)
#define HIPIFY_COPY_STEP __host__ __device__ inline __attribute__((always_inline))
#else
#define HIPIFY_COPY_STEP inline
#endif

#if defined(__HIP_DEVICE_COMPILE__) && defined(__OPTIMIZE__) && HIPIFY_HELD_COPIES > 0
#include <type_traits>

namespace hipify {
namespace detail {

using shared_pointer = __attribute__((address_space(3))) void*;

// How to land where some copies may never have started. Without a branch, those go to a place that nothing reads.
struct with_branch {};
struct without_branch {
  void* unread;
};

template <int Bytes> struct copy_queue {
  typedef unsigned block __attribute__((ext_vector_type(Bytes / 4), may_alias));
  block data[HIPIFY_HELD_COPIES];
  unsigned to[HIPIFY_HELD_COPIES];
  int count = 0;

  HIPIFY_COPY_STEP void add(shared_pointer place, block loaded) {
    // The remainder shows the optimiser that no other member changes.
    const unsigned slot = unsigned(count++) % HIPIFY_HELD_COPIES;
    data[slot] = loaded, to[slot] = unsigned(size_t(place));
  }

  template <class Landing> HIPIFY_COPY_STEP void land(Landing landing) {
    store(std::integral_constant<int, 0>(), landing);
    count = 0;
  }

 private:
  HIPIFY_COPY_STEP void store(std::integral_constant<int, HIPIFY_HELD_COPIES>, with_branch) const {}
  HIPIFY_COPY_STEP void store(std::integral_constant<int, HIPIFY_HELD_COPIES>, without_branch) const {}
  template <int slot> HIPIFY_COPY_STEP void store(std::integral_constant<int, slot>, with_branch landing) const {
    if (slot >= count) return;
    *(block*)(shared_pointer)size_t(to[slot]) = data[slot];
    store(std::integral_constant<int, slot + 1>(), landing);
  }
  template <int slot> HIPIFY_COPY_STEP void store(std::integral_constant<int, slot>, without_branch landing) const {
    void* const place = (void*)(shared_pointer)size_t(to[slot]);
    *static_cast<block*>(slot < count ? place : landing.unread) = data[slot];
    store(std::integral_constant<int, slot + 1>(), landing);
  }
};

struct copy_queues : copy_queue<4>, copy_queue<8>, copy_queue<16> {
  template <class Landing = with_branch> HIPIFY_COPY_STEP void land(Landing landing = {}) {
    copy_queue<4>::land(landing);
    copy_queue<8>::land(landing);
    copy_queue<16>::land(landing);
  }
};

struct held_copies : copy_queues {
  HIPIFY_COPY_STEP ~held_copies() { land(); }
};

// The optimiser would move the work before a branch to behind it, and the stores ahead of the work.
static __device__ __forceinline__ void land_after_work(held_copies& holder) {
  static copy_queue<16>::block unread;
  __builtin_amdgcn_sched_barrier(0);
  holder.land(without_branch{&unread});
}

// What one run of statements starts. Only this has its address taken, so the holder is in registers from the start.
struct copy_batch {
  enum { may_stay = 1, is_due = 2 };
  copy_queues queues;
  int commits = 0, verdicts = 0;
  int mark = 0;
};

// Through a generic pointer, the optimiser wouldn't follow the members.
using batch_pointer = __attribute__((address_space(5))) copy_batch*;
using batch_place = __attribute__((address_space(1))) batch_pointer*;

// Where the address of the open batch is kept. The place seems unknown until the optimiser's last stage, which finds
// it to be a constant and drops every store to it. The batch then goes to registers, whether or not it was of use.
// Should a store be left, as in an `optnone` function, the section makes it harmless.
static __device__ __forceinline__ batch_place current_batch() {
  static const __attribute__((address_space(1), section(".data.hipify"))) unsigned place = 0;
  const unsigned long long zero_in_the_end = __builtin_object_size((const void*)sizeof place, 2);
  return (batch_place)((unsigned long long)&place + zero_in_the_end);
}

// Whether the optimiser knows a batch to be open. If it doesn't, nothing is read at run time.
static __device__ __forceinline__ bool is_known(batch_pointer batch) { return __builtin_constant_p(batch->mark); }

// Opens a batch, and closes it on every way out.
class copy_run {
  held_copies& holder;
  copy_batch& batch;
  bool is_closed = false;

 public:
  __device__ __forceinline__ copy_run(held_copies& registers, copy_batch& fresh, bool holds)
      : holder(registers), batch(fresh) {
    if (holds) *current_batch() = (batch_pointer)&batch;
  }
  __device__ __forceinline__ void close(bool must_land = false) {
    *current_batch() = nullptr;
    static_cast<copy_queues&>(holder) = batch.queues;
    if (must_land || batch.verdicts & copy_batch::is_due) holder.land();
    is_closed = true;
  }
  __device__ __forceinline__ void close_after_wait() {
    close(!is_known(*current_batch()) || !(batch.verdicts & copy_batch::may_stay));
  }
  __device__ __forceinline__ ~copy_run() {
    if (!is_closed) close();
  }
};

// What a copy stores its data with.
struct copy_target {
  batch_pointer batch;
  bool is_open;

  // `to` is in shared memory, and aligned to the data's size.
  template <class Data> HIPIFY_COPY_STEP void operator()(void* to, const Data& data) const {
    using block = typename copy_queue<sizeof(Data)>::block;
    block words;
    __builtin_memcpy(&words, &data, sizeof words);
    if (is_open) {
      copy_queue<sizeof(Data)>& queue = ((copy_batch*)batch)->queues;
      const int count = queue.count;
      if (__builtin_constant_p(count) && count < HIPIFY_HELD_COPIES) return queue.add((shared_pointer)to, words);
      // Loads arrive in order, so this store waits for the held ones too.
      batch->verdicts |= copy_batch::is_due;
    }
    *static_cast<block*>(to) = words;
  }
};

template <class Copy> static __device__ __forceinline__ void start_copy(Copy copy) {
  const batch_pointer batch = *current_batch();
  if (!is_known(batch)) return copy(copy_target{nullptr, false});
  copy(copy_target{batch, true});
  // The optimiser may have lost track of these during the copy.
  batch->mark = 0;
  *current_batch() = batch;
}

// A commit that can't be counted hides the batch from the wait, and so the batch lands.
static __device__ __forceinline__ void note_commit() {
  const batch_pointer batch = *current_batch();
  if (is_known(batch)) ++batch->commits;
  else *current_batch() = nullptr;
}

// A wait lets so many of the newest groups stay in flight. It is negative for a wait that also commits.
static __device__ __forceinline__ void note_wait(int pending) {
  const batch_pointer batch = *current_batch();
  if (is_known(batch)) batch->verdicts |= batch->commits <= pending ? copy_batch::may_stay : copy_batch::is_due;
}

}  // namespace detail
}  // namespace hipify

#define HIPIFY_HOLD_COPIES(run) hipify::detail::held_copies hipify_held_##run;
#define HIPIFY_TAKE_IF(run, holds)               \
  hipify_held_##run.land();                      \
  hipify::detail::copy_batch hipify_batch_##run; \
  hipify::detail::copy_run hipify_run_##run(hipify_held_##run, hipify_batch_##run, holds);
#define HIPIFY_TAKEN(run) hipify_run_##run.close();
#define HIPIFY_TAKEN_UNLESS_DUE(run) hipify_run_##run.close_after_wait();
#define HIPIFY_LAND(run) hipify_held_##run.land();
#define HIPIFY_LAND_AFTER_WORK(run) hipify::detail::land_after_work(hipify_held_##run);
#elif defined(__cplusplus)
namespace hipify {
namespace detail {

struct copy_target {
  template <class Data> HIPIFY_COPY_STEP void operator()(void* to, const Data& data) const {
    __builtin_memcpy(static_cast<Data*>(to), &data, sizeof data);
  }
};
template <class Copy> HIPIFY_COPY_STEP void start_copy(Copy copy) { copy(copy_target()); }
HIPIFY_COPY_STEP void note_commit() {}
HIPIFY_COPY_STEP void note_wait(int) {}

}  // namespace detail
}  // namespace hipify

#define HIPIFY_HOLD_COPIES(run)
#define HIPIFY_TAKE_IF(run, holds)
#define HIPIFY_TAKEN(run)
#define HIPIFY_TAKEN_UNLESS_DUE(run)
#define HIPIFY_LAND(run)
#define HIPIFY_LAND_AFTER_WORK(run)
#endif

#define HIPIFY_TAKE(run) HIPIFY_TAKE_IF(run, true)
#define HIPIFY_TAKE_BESIDE_MMA(run) HIPIFY_TAKE_IF(run, HIPIFY_HOLDS_BESIDE_MMA)

#endif
