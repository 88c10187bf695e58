// <cuda/latch> and <cuda/semaphore>, and their equivalents in cuda::std.
#ifndef HIPIFY_LIBCUDACXX_COUNTERS_H
#define HIPIFY_LIBCUDACXX_COUNTERS_H

#if defined(__cplusplus)
#include "atomic.h"

namespace hipify_cuda {

template <thread_scope Scope> class latch {
  atomic<std::ptrdiff_t, Scope> pending;

 public:
  constexpr explicit latch(std::ptrdiff_t expected) : pending(expected) {}
  static constexpr std::ptrdiff_t max() noexcept { return PTRDIFF_MAX; }

  HIPIFY_BOTH_SIDES void count_down(std::ptrdiff_t count = 1) {
    pending.fetch_sub(count, memory_order_release);
    ::hipify::detail::atomics::rejoin();
  }
  HIPIFY_BOTH_SIDES bool try_wait() const noexcept { return pending.load(memory_order_acquire) == 0; }
  HIPIFY_BOTH_SIDES void wait() const {
    ::hipify::detail::atomics::wait_until<Scope>([this] { return try_wait(); });
  }
  HIPIFY_BOTH_SIDES void arrive_and_wait(std::ptrdiff_t count = 1) {
    count_down(count);
    wait();
  }
};

template <thread_scope Scope, std::ptrdiff_t Most = INT_MAX> class counting_semaphore {
  using count_type = std::conditional_t<(Most > INT_MAX), std::ptrdiff_t, int>;
  atomic<count_type, Scope> available;

 public:
  constexpr explicit counting_semaphore(std::ptrdiff_t count = 0) : available(count_type(count)) {}
  static constexpr std::ptrdiff_t max() noexcept { return Most; }

  HIPIFY_BOTH_SIDES void release(std::ptrdiff_t count = 1) {
    available.fetch_add(count_type(count), memory_order_release);
  }
  HIPIFY_BOTH_SIDES bool try_acquire() noexcept {
    for (count_type seen = available.load(memory_order_relaxed); seen > 0;)
      if (available.compare_exchange_weak(seen, seen - 1, memory_order_acquire, memory_order_relaxed)) return true;
    return false;
  }
  HIPIFY_BOTH_SIDES void acquire() {
    ::hipify::detail::atomics::wait_until<Scope>([this] { return try_acquire(); });
  }
  template <class Time> HIPIFY_BOTH_SIDES bool try_acquire_for(const Time& limit) {
    return ::hipify::detail::atomics::holds_in_time(limit, [this] { return try_acquire(); });
  }
  template <class Time> HIPIFY_BOTH_SIDES bool try_acquire_until(const Time& limit) { return try_acquire_for(limit); }
};

template <thread_scope Scope> using binary_semaphore = counting_semaphore<Scope, 1>;

namespace std {
using latch = hipify_cuda::latch<thread_scope_system>;
using binary_semaphore = hipify_cuda::binary_semaphore<thread_scope_system>;
template <ptrdiff_t Most = INT_MAX>
using counting_semaphore = hipify_cuda::counting_semaphore<thread_scope_system, Most>;
}  // namespace std

}  // namespace hipify_cuda

#endif
#endif
