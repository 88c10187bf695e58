// Queues. Each has a thread that works through its packets in order.
#include <hsa/amd_hsa_queue.h>

#include <thread>

#include "model.h"

namespace {

using Packet = hsa_kernel_dispatch_packet_t;

struct Queue {
  amd_queue_t shared;  // libamdhip64 reads this through the handle.
  void (*on_error)(hsa_status_t, hsa_queue_t*, void*);
  void* data;
};

amd_queue_t& shared_part(const hsa_queue_t* queue) { return *reinterpret_cast<amd_queue_t*>(const_cast<hsa_queue_t*>(queue)); }

void carry_out(Queue& queue, const Packet& packet, int type) {
  hsa_queue_t& handle = queue.shared.hsa_queue;
  const auto& on_value = reinterpret_cast<const hsa_amd_barrier_value_packet_t&>(packet);
  if (type == HSA_PACKET_TYPE_KERNEL_DISPATCH) {
    if (!dispatch(packet, handle.type == HSA_QUEUE_TYPE_COOPERATIVE)) queue.on_error(HSA_STATUS_ERROR_EXCEPTION, &handle, queue.data);
  } else if (type == HSA_PACKET_TYPE_BARRIER_AND) {
    for (hsa_signal_t signal : reinterpret_cast<const hsa_barrier_and_packet_t&>(packet).dep_signal)
      wait_on(signal, [&] { return value_of(signal) == 0; });
  } else if (type == HSA_PACKET_TYPE_VENDOR_SPECIFIC && on_value.header.AmdFormat == HSA_AMD_PACKET_TYPE_BARRIER_VALUE) {
    wait_on(on_value.signal, [&] { return holds(value_of(on_value.signal) & on_value.mask, on_value.cond, on_value.value); });
  } else {
    not_modelled("a packet of type ", std::to_string(type).c_str());
  }
}

void serve(Queue* queue) {
  const hsa_queue_t& handle = queue->shared.hsa_queue;
  for (int64_t index = 0;; ++index) {
    Packet& packet = static_cast<Packet*>(handle.base_address)[index % handle.size];
    const auto type = [&] { return __atomic_load_n(&packet.header, __ATOMIC_ACQUIRE) & 0xff; };
    wait_on(handle.doorbell_signal, [&] { return type() != HSA_PACKET_TYPE_INVALID && value_of(handle.doorbell_signal) >= index; });
    const uint64_t start = now();
    carry_out(*queue, packet, type());
    const hsa_signal_t done = packet.completion_signal;
    packet.header = HSA_PACKET_TYPE_INVALID;
    __atomic_store_n(&queue->shared.read_dispatch_id, index + 1, __ATOMIC_RELEASE);
    complete(done, start);
  }
}

}  // namespace

hsa_status_t hsa_queue_create(hsa_agent_t, uint32_t size, hsa_queue_type32_t type, void (*on_error)(hsa_status_t, hsa_queue_t*, void*),
                              void* data, uint32_t, uint32_t, hsa_queue_t** made) {
  static std::atomic<uint64_t> count;
  auto* queue = new Queue{{}, on_error, data};
  auto* packets = new (std::align_val_t{PAGE}) Packet[size]{};
  for (uint32_t i = 0; i < size; ++i) packets[i].header = HSA_PACKET_TYPE_INVALID;
  hsa_queue_t& handle = queue->shared.hsa_queue;
  handle.type = type, handle.base_address = packets, handle.size = size, handle.id = count++;
  hsa_signal_create(-1, 0, nullptr, &handle.doorbell_signal);
  std::thread(serve, queue).detach();
  return put(made, &handle);
}

uint64_t hsa_queue_add_write_index_screlease(const hsa_queue_t* queue, uint64_t by) {
  return __atomic_fetch_add(&shared_part(queue).write_dispatch_id, by, __ATOMIC_ACQ_REL);
}
uint64_t hsa_queue_load_write_index_relaxed(const hsa_queue_t* queue) { return shared_part(queue).write_dispatch_id; }
uint64_t hsa_queue_load_read_index_relaxed(const hsa_queue_t* queue) { return shared_part(queue).read_dispatch_id; }
uint64_t hsa_queue_load_read_index_scacquire(const hsa_queue_t* queue) { return shared_part(queue).read_dispatch_id; }
