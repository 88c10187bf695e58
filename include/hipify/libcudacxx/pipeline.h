// <cuda/pipeline>. Copies are complete when they return, so a pipeline only has to order its threads.
#ifndef HIPIFY_LIBCUDACXX_PIPELINE_H
#define HIPIFY_LIBCUDACXX_PIPELINE_H

#if defined(__cplusplus)
#include "barrier.h"

namespace hipify_cuda {

enum class pipeline_role { producer, consumer };

}  // namespace hipify_cuda

namespace hipify::detail::copies {

struct stage {
  uint64_t produced, consumed;
};

// A thread's place in the ring of stages. Parity tells one lap from the next.
struct ring_place {
  uint8_t index;
  bool parity;
  constexpr void advance(uint8_t stages) {
    if (++index == stages) index = 0, parity = !parity;
  }
};

}  // namespace hipify::detail::copies

namespace hipify_cuda {

template <thread_scope Scope, std::uint8_t Stages> class pipeline_shared_state {
 public:
  pipeline_shared_state() = default;
  pipeline_shared_state(const pipeline_shared_state&) = delete;
  pipeline_shared_state& operator=(const pipeline_shared_state&) = delete;

  ::hipify::detail::copies::stage hipify_stages[Stages];
  std::uint32_t hipify_members;
};

template <thread_scope Scope> class pipeline {
  using phases = ::hipify::detail::atomics::phases<Scope>;

  ::hipify::detail::copies::stage* stages;
  std::uint32_t* members;  // null once this thread has quit
  std::uint8_t stage_count;
  // On the first lap, a producer waits for the phase before the first, which counts as over.
  ::hipify::detail::copies::ring_place head{0, true}, tail{0, false};

  constexpr phases produced(std::uint8_t index) const { return {{&stages[index].produced}}; }
  constexpr phases consumed(std::uint8_t index) const { return {{&stages[index].consumed}}; }

 public:
  // Every thread of the group calls this, through make_pipeline.
  template <class Group, std::uint8_t Stages>
  HIPIFY_BOTH_SIDES pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state, std::size_t producers,
                             std::size_t consumers)
      : stages(state->hipify_stages), members(&state->hipify_members), stage_count(Stages) {
    if (group.thread_rank() == 0) {
      for (auto& stage : state->hipify_stages)
        stage = {phases::initial(std::uint32_t(producers)), phases::initial(std::uint32_t(consumers))};
      *members = std::uint32_t(group.size());
    }
    group.sync();
  }
  constexpr pipeline(pipeline&& other)
      : stages(other.stages),
        members(std::exchange(other.members, nullptr)),
        stage_count(other.stage_count),
        head(other.head),
        tail(other.tail) {}
  HIPIFY_BOTH_SIDES ~pipeline() {
    if (members) quit();
  }

  HIPIFY_BOTH_SIDES void producer_acquire() { consumed(head.index).wait(head.parity); }
  HIPIFY_BOTH_SIDES void producer_commit() {
    produced(head.index).arrive(1);
    head.advance(stage_count);
  }

  HIPIFY_BOTH_SIDES void consumer_wait() { produced(tail.index).wait(tail.parity); }
  template <class Time> HIPIFY_BOTH_SIDES bool consumer_wait_for(const Time& limit) {
    return produced(tail.index).wait(tail.parity, limit);
  }
  template <class Time> HIPIFY_BOTH_SIDES bool consumer_wait_until(const Time& limit) {
    return consumer_wait_for(limit);
  }
  HIPIFY_BOTH_SIDES void consumer_release() {
    consumed(tail.index).arrive(1);
    tail.advance(stage_count);
  }

  // Tells whether this thread was the last to use the shared state.
  HIPIFY_BOTH_SIDES bool quit() {
    return atomic_ref<std::uint32_t, Scope>(*std::exchange(members, nullptr)).fetch_sub(1, memory_order_acq_rel) == 1;
  }
};

// A thread's own copies are complete, or else its caller stores their data before it waits.
template <> class pipeline<thread_scope_thread> {
 public:
  constexpr void producer_acquire() {}
  HIPIFY_COPY_STEP void producer_commit() {
#if defined(__HIP_DEVICE_COMPILE__)
    ::hipify::detail::note_commit();
#endif
  }
  constexpr void consumer_wait() {}
  template <class Time> constexpr bool consumer_wait_for(const Time&) { return true; }
  template <class Time> constexpr bool consumer_wait_until(const Time&) { return true; }
  constexpr void consumer_release() {}
  constexpr bool quit() { return true; }
};

constexpr pipeline<thread_scope_thread> make_pipeline() { return {}; }
template <std::uint8_t Prior> HIPIFY_COPY_STEP void pipeline_consumer_wait_prior(pipeline<thread_scope_thread>&) {
#if defined(__HIP_DEVICE_COMPILE__)
  ::hipify::detail::note_wait(Prior);
#endif
}
template <thread_scope Scope>
constexpr void pipeline_producer_commit(pipeline<thread_scope_thread>&, barrier<Scope>&) {}

// Every thread both produces and consumes.
template <class Group, thread_scope Scope, std::uint8_t Stages>
HIPIFY_BOTH_SIDES pipeline<Scope> make_pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state) {
  return {group, state, group.size(), group.size()};
}

template <class Group, thread_scope Scope, std::uint8_t Stages>
HIPIFY_BOTH_SIDES pipeline<Scope> make_pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state,
                                                std::size_t producers) {
  return {group, state, producers, group.size() - producers};
}

template <class Group, thread_scope Scope, std::uint8_t Stages>
HIPIFY_BOTH_SIDES pipeline<Scope> make_pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state,
                                                pipeline_role role) {
  // The producers are counted where the members will be. Only the thread that sets the state up needs the total.
  const atomic_ref<std::uint32_t, Scope> producers(state->hipify_members);
  if (group.thread_rank() == 0) producers.store(0, memory_order_relaxed);
  group.sync();
  if (role == pipeline_role::producer) producers.fetch_add(1, memory_order_relaxed);
  group.sync();
  return hipify_cuda::make_pipeline(group, state, producers.load(memory_order_relaxed));
}

template <class Group, class Size, thread_scope Scope>
HIPIFY_BOTH_SIDES async_contract_fulfillment memcpy_async(const Group& group, void* to, const void* from, Size size,
                                                          pipeline<Scope>&) {
  ::hipify::detail::copies::copy(group, to, from, size);
  return async_contract_fulfillment::none;
}

template <class Size, thread_scope Scope>
HIPIFY_BOTH_SIDES async_contract_fulfillment memcpy_async(void* to, const void* from, Size size,
                                                          pipeline<Scope>& bound) {
  if constexpr (Scope != thread_scope_thread)
    return hipify_cuda::memcpy_async(::hipify::detail::copies::single_thread(), to, from, size, bound);
  ::hipify::detail::copies::copy_alone(to, from, size);
  return async_contract_fulfillment::none;
}

}  // namespace hipify_cuda

#endif
#endif
