// Signals, and the work that waits for them.
#include <hsa/amd_hsa_signal.h>
#include <linux/futex.h>
#include <sys/syscall.h>

#include <algorithm>
#include <climits>
#include <mutex>
#include <thread>
#include <vector>

#include "model.h"

namespace {

// Wakes those who wait for something to change.
struct Bell {
  std::atomic<uint32_t> rings{0}, waiters{0};

  void ring() {
    if (++rings, waiters) syscall(SYS_futex, &rings, FUTEX_WAKE_PRIVATE, INT_MAX);
  }

  void wait_until(const std::function<bool()>& test) {
    ++waiters;
    for (long rest = 100'000;; rest = std::min(rest * 2, 20'000'000L)) {
      const uint32_t seen = rings;
      if (test()) break;
      const timespec limit{0, rest};
      syscall(SYS_futex, &rings, FUTEX_WAIT_PRIVATE, seen, &limit);
    }
    --waiters;
  }
};

struct Signal {
  amd_signal_t shared;  // Kernels and libamdhip64 read this through the handle.
  Bell bell;
  std::atomic<int> handlers;
};

struct Handler {
  hsa_signal_t signal;
  hsa_signal_condition_t condition;
  int64_t other;
  hsa_amd_signal_handler handle;
  void* data;
};

Bell handlers_bell;
std::mutex handlers_lock;
std::vector<Handler>& handlers = *new std::vector<Handler>;

Signal& signal_of(hsa_signal_t signal) { return *reinterpret_cast<Signal*>(signal.handle); }

void announce(Signal& signal) {
  signal.bell.ring();
  if (signal.handlers) handlers_bell.ring();
}

void store(hsa_signal_t signal, int64_t value) {
  __atomic_store_n(&signal_of(signal).shared.value, value, __ATOMIC_SEQ_CST), announce(signal_of(signal));
}

void add(hsa_signal_t signal, int64_t by) {
  __atomic_fetch_add(&signal_of(signal).shared.value, by, __ATOMIC_SEQ_CST), announce(signal_of(signal));
}

void serve_handlers() {
  for (Handler due;;) {
    handlers_bell.wait_until([&] {
      const std::lock_guard guard(handlers_lock);
      const auto found = std::ranges::find_if(handlers, [](Handler& it) { return holds(value_of(it.signal), it.condition, it.other); });
      return found != handlers.end() && (due = *found, handlers.erase(found), true);
    });
    --signal_of(due.signal).handlers;
    if (due.handle(value_of(due.signal), due.data))
      hsa_amd_signal_async_handler(due.signal, due.condition, due.other, due.handle, due.data);
  }
}

}  // namespace

int64_t value_of(hsa_signal_t signal) { return __atomic_load_n(&signal_of(signal).shared.value, __ATOMIC_SEQ_CST); }

bool holds(int64_t value, uint32_t condition, int64_t other) {
  switch (condition) {
    case HSA_SIGNAL_CONDITION_EQ: return value == other;
    case HSA_SIGNAL_CONDITION_NE: return value != other;
    case HSA_SIGNAL_CONDITION_LT: return value < other;
    default: return value >= other;
  }
}

void wait_on(hsa_signal_t signal, const std::function<bool()>& test) {
  if (signal.handle) signal_of(signal).bell.wait_until(test);
}

void complete(hsa_signal_t signal, uint64_t start) {
  if (!signal.handle) return;
  signal_of(signal).shared.start_ts = start, signal_of(signal).shared.end_ts = now();
  add(signal, -1);
}

hsa_status_t after(uint32_t count, const hsa_signal_t* signals, hsa_signal_t done, std::function<void()> work) {
  std::thread([=, signals = std::vector(signals, signals + count)] {
    for (hsa_signal_t signal : signals) wait_on(signal, [&] { return value_of(signal) <= 0; });
    const uint64_t start = now();
    work();
    complete(done, start);
  }).detach();
  return OK;
}

hsa_status_t hsa_signal_create(hsa_signal_value_t value, uint32_t, const hsa_agent_t*, hsa_signal_t* signal) {
  return put(signal, new Signal{.shared = {.kind = AMD_SIGNAL_KIND_USER, .value = value}});
}
hsa_status_t hsa_amd_signal_create(hsa_signal_value_t value, uint32_t, const hsa_agent_t*, uint64_t, hsa_signal_t* signal) {
  return hsa_signal_create(value, 0, nullptr, signal);
}
hsa_status_t hsa_amd_signal_value_pointer(hsa_signal_t signal, volatile hsa_signal_value_t** pointer) {
  return put(pointer, &signal_of(signal).shared.value);
}
hsa_signal_value_t hsa_signal_load_relaxed(hsa_signal_t signal) { return value_of(signal); }
void hsa_signal_store_relaxed(hsa_signal_t signal, hsa_signal_value_t value) { store(signal, value); }
void hsa_signal_store_screlease(hsa_signal_t signal, hsa_signal_value_t value) { store(signal, value); }
void hsa_signal_silent_store_relaxed(hsa_signal_t signal, hsa_signal_value_t value) { store(signal, value); }
void hsa_signal_add_relaxed(hsa_signal_t signal, hsa_signal_value_t by) { add(signal, by); }
void hsa_signal_subtract_relaxed(hsa_signal_t signal, hsa_signal_value_t by) { add(signal, -by); }

hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t signal, hsa_signal_condition_t condition,
                                             hsa_signal_value_t other, uint64_t timeout, hsa_wait_state_t) {
  wait_on(signal, [&, start = now()] { return holds(value_of(signal), condition, other) || now() - start > timeout; });
  return value_of(signal);
}

hsa_status_t hsa_amd_signal_async_handler(hsa_signal_t signal, hsa_signal_condition_t condition,
                                          hsa_signal_value_t other, hsa_amd_signal_handler handle, void* data) {
  static std::once_flag started;
  std::call_once(started, [] { std::thread(serve_handlers).detach(); });
  const std::lock_guard guard(handlers_lock);
  handlers.push_back({signal, condition, other, handle, data});
  ++signal_of(signal).handlers;
  return handlers_bell.ring(), OK;
}

hsa_status_t hsa_amd_profiling_get_dispatch_time(hsa_agent_t, hsa_signal_t signal, hsa_amd_profiling_dispatch_time_t* time) {
  return *time = {signal_of(signal).shared.start_ts, signal_of(signal).shared.end_ts}, OK;
}
hsa_status_t hsa_amd_profiling_get_async_copy_time(hsa_signal_t signal, hsa_amd_profiling_async_copy_time_t* time) {
  return *time = {signal_of(signal).shared.start_ts, signal_of(signal).shared.end_ts}, OK;
}
