// Allocations, their sharing between processes, and copies.
#include <fcntl.h>
#include <sys/mman.h>

#include <map>
#include <mutex>

#include "model.h"

namespace {

// A GPU maps memory in large pages, and real kernels read a little past their buffers.
constexpr size_t SLACK = 2 << 20;

struct Allocation {
  size_t size;
  hsa_agent_t owner;
  uint32_t flags;
  int file = -1;  // once it is shared
};

std::mutex lock;
auto& allocations = *new std::map<char*, Allocation>;

auto allocation_of(const void* pointer) {
  auto found = allocations.upper_bound(static_cast<char*>(const_cast<void*>(pointer)));
  const bool is_inside = found != allocations.begin() && pointer < (--found)->first + found->second.size;
  return is_inside ? found : allocations.end();
}

hsa_status_t allocate(const Allocation& allocation, void** pointer) {
  *pointer = mmap(nullptr, allocation.size + SLACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (*pointer == MAP_FAILED) return *pointer = nullptr, HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  const std::lock_guard guard(lock);
  allocations[static_cast<char*>(*pointer)] = allocation;
  return OK;
}

hsa_status_t map_file(void* place, size_t size, int file) {
  return mmap(place, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) == MAP_FAILED ? HSA_STATUS_ERROR : OK;
}

}  // namespace

size_t memory_in_use(hsa_agent_t agent) {
  const std::lock_guard guard(lock);
  size_t sum = 0;
  for (const auto& [_, allocation] : allocations) sum += allocation.owner.handle == agent.handle ? allocation.size : 0;
  return sum;
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t pool, size_t size, uint32_t, void** pointer) {
  Allocation allocation{size, {pool.handle / POOLS}};
  if (size > MEMORY - memory_in_use(allocation.owner)) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &allocation.flags);
  return allocate(allocation, pointer);
}

hsa_status_t hsa_amd_memory_pool_free(void* pointer) {
  const std::lock_guard guard(lock);
  if (const auto found = allocations.extract(static_cast<char*>(pointer))) {
    munmap(pointer, found.mapped().size + SLACK);
    if (found.mapped().file >= 0) close(found.mapped().file);
  }
  return OK;
}

hsa_status_t hsa_amd_pointer_info(const void* pointer, hsa_amd_pointer_info_t* info, void* (*)(size_t), uint32_t*, hsa_agent_t**) {
  const std::lock_guard guard(lock);
  const auto found = allocation_of(pointer);
  info->type = found == allocations.end() ? HSA_EXT_POINTER_TYPE_UNKNOWN : HSA_EXT_POINTER_TYPE_HSA;
  if (found == allocations.end()) return OK;
  info->agentBaseAddress = info->hostBaseAddress = found->first;
  info->sizeInBytes = found->second.size, info->agentOwner = found->second.owner, info->global_flags = found->second.flags;
  return OK;
}

hsa_status_t hsa_amd_memory_lock_to_pool(void* host, size_t, hsa_agent_t*, int, hsa_amd_memory_pool_t, uint32_t, void** device) {
  return put(device, host);
}

// The allocation moves into a file, which another process opens through /proc.
hsa_status_t hsa_amd_ipc_memory_create(void* pointer, size_t, hsa_amd_ipc_memory_t* handle) {
  const std::lock_guard guard(lock);
  const auto found = allocation_of(pointer);
  if (found == allocations.end()) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  auto& [start, allocation] = *found;
  if (allocation.file < 0) {
    allocation.file = memfd_create("allocation", MFD_CLOEXEC);
    if (write(allocation.file, start, allocation.size) != ssize_t(allocation.size)) return HSA_STATUS_ERROR;
    if (const hsa_status_t failure = map_file(start, allocation.size, allocation.file)) return failure;
  }
  return *handle = {{uint32_t(getpid()), uint32_t(allocation.file), uint32_t(allocation.owner.handle)}}, OK;
}

hsa_status_t hsa_amd_ipc_memory_attach(const hsa_amd_ipc_memory_t* handle, size_t, uint32_t, const hsa_agent_t*, void** pointer) {
  const std::string path = "/proc/" + std::to_string(handle->handle[0]) + "/fd/" + std::to_string(handle->handle[1]);
  const int file = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  const size_t size = lseek(file, 0, SEEK_END);
  const hsa_status_t failure = allocate({size, {handle->handle[2]}, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED, file}, pointer);
  return failure ? failure : map_file(*pointer, size, file);
}

hsa_status_t hsa_amd_ipc_memory_detach(void* pointer) { return hsa_amd_memory_pool_free(pointer); }

hsa_status_t hsa_memory_copy(void* to, const void* from, size_t size) { return memmove(to, from, size), OK; }
hsa_status_t hsa_amd_memory_copy_engine_status(hsa_agent_t, hsa_agent_t, uint32_t* free) { return put(free, 1); }
hsa_status_t hsa_amd_memory_get_preferred_copy_engine(hsa_agent_t, hsa_agent_t, uint32_t* mask) { return put(mask, 1); }

hsa_status_t hsa_amd_memory_async_copy(void* to, hsa_agent_t, const void* from, hsa_agent_t, size_t size, uint32_t count,
                                       const hsa_signal_t* signals, hsa_signal_t done) {
  return after(count, signals, done, [=] { memmove(to, from, size); });
}

hsa_status_t hsa_amd_memory_async_copy_on_engine(void* to, hsa_agent_t, const void* from, hsa_agent_t, size_t size, uint32_t count,
                                                 const hsa_signal_t* signals, hsa_signal_t done, hsa_amd_sdma_engine_id_t, bool) {
  return hsa_amd_memory_async_copy(to, CPU, from, CPU, size, count, signals, done);
}

hsa_status_t hsa_amd_memory_async_copy_rect(const hsa_pitched_ptr_t* to, const hsa_dim3_t* to_at, const hsa_pitched_ptr_t* from,
                                            const hsa_dim3_t* from_at, const hsa_dim3_t* range, hsa_agent_t,
                                            hsa_amd_copy_direction_t, uint32_t count, const hsa_signal_t* signals, hsa_signal_t done) {
  return after(count, signals, done, [to = *to, to_at = *to_at, from = *from, from_at = *from_at, range = *range] {
    const auto row = [](hsa_pitched_ptr_t in, hsa_dim3_t at, size_t y, size_t z) {
      return static_cast<char*>(in.base) + at.x + (at.y + y) * in.pitch + (at.z + z) * in.slice;
    };
    for (size_t z = 0; z < range.z; ++z)
      for (size_t y = 0; y < range.y; ++y) memmove(row(to, to_at, y, z), row(from, from_at, y, z), range.x);
  });
}
