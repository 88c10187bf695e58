// Reserved addresses, the memory that is mapped at them, and the attributes of managed memory.
#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

#include "model.h"

namespace {

constexpr int RESERVED = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

// Physical memory is a file, and its handle is the address of this.
struct Physical {
  int file;
  std::atomic<int> holders{1};
};

struct Mapping {
  size_t size;
  Physical* memory;
  std::map<uint64_t, hsa_access_permission_t> access;  // by agent
};

// What was said of a range of managed memory. The latest that covers an address holds.
struct Advice {
  const char *start, *end;
  hsa_amd_svm_attribute_pair_t pair;
};

std::mutex lock;
auto& mappings = *new std::map<char*, Mapping>;
auto& advice = *new std::vector<Advice>;

Mapping* mapping_of(void* pointer) {
  auto found = mappings.upper_bound(static_cast<char*>(pointer));
  return found != mappings.begin() && pointer < (--found)->first + found->second.size ? &found->second : nullptr;
}

Physical& physical(hsa_amd_vmem_alloc_handle_t handle) { return *reinterpret_cast<Physical*>(handle.handle); }

bool is_about_access(uint64_t attribute) {
  return attribute >= HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE && attribute <= HSA_AMD_SVM_ATTRIB_AGENT_NO_ACCESS;
}

}  // namespace

hsa_status_t hsa_amd_vmem_address_reserve_align(void** pointer, size_t size, uint64_t wish, uint64_t alignment, uint64_t flags) {
  // Managed memory is reserved in this way, and then used as it is.
  const int access = flags & HSA_AMD_VMEM_ADDRESS_NO_REGISTER ? PROT_READ | PROT_WRITE : PROT_NONE;
  *pointer = wish ? mmap(reinterpret_cast<void*>(wish), size, access, RESERVED | MAP_FIXED_NOREPLACE, -1, 0) : MAP_FAILED;
  if (*pointer != MAP_FAILED) return OK;
  alignment = std::max(alignment, PAGE);
  const void* wider = mmap(nullptr, size + alignment, access, RESERVED, -1, 0);
  if (wider == MAP_FAILED) return *pointer = nullptr, HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  return put(pointer, (uintptr_t(wider) + alignment - 1) / alignment * alignment);
}

hsa_status_t hsa_amd_vmem_address_reserve(void** pointer, size_t size, uint64_t wish, uint64_t flags) {
  return hsa_amd_vmem_address_reserve_align(pointer, size, wish, PAGE, flags);
}

hsa_status_t hsa_amd_vmem_address_free(void* pointer, size_t size) {
  const std::lock_guard guard(lock);
  std::erase_if(advice, [=](const Advice& it) { return uintptr_t(it.start) - uintptr_t(pointer) < size; });
  return munmap(pointer, size) ? HSA_STATUS_ERROR_INVALID_ALLOCATION : OK;
}

hsa_status_t hsa_amd_vmem_handle_create(hsa_amd_memory_pool_t, size_t size, hsa_amd_memory_type_t, uint64_t,
                                        hsa_amd_vmem_alloc_handle_t* handle) {
  if (size > MEMORY) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  const int file = memfd_create("physical", MFD_CLOEXEC);
  return ftruncate(file, size) ? HSA_STATUS_ERROR_OUT_OF_RESOURCES : put(handle, new Physical{file});
}

hsa_status_t hsa_amd_vmem_handle_release(hsa_amd_vmem_alloc_handle_t handle) {
  if (!--physical(handle).holders) close(physical(handle).file), delete &physical(handle);
  return OK;
}

hsa_status_t hsa_amd_vmem_map(void* place, size_t size, size_t offset, hsa_amd_vmem_alloc_handle_t handle, uint64_t) {
  const std::lock_guard guard(lock);
  if (mapping_of(place) || mmap(place, size, PROT_NONE, MAP_SHARED | MAP_FIXED, physical(handle).file, offset) == MAP_FAILED)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  ++physical(handle).holders;
  mappings[static_cast<char*>(place)] = {size, &physical(handle), {}};
  return OK;
}

hsa_status_t hsa_amd_vmem_unmap(void* place, size_t size) {
  const std::lock_guard guard(lock);
  char* start = static_cast<char*>(place);
  if (!mappings.contains(start)) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  for (auto at = mappings.find(start); at != mappings.end() && at->first < start + size; at = mappings.erase(at))
    hsa_amd_vmem_handle_release({reinterpret_cast<uint64_t>(at->second.memory)});
  return mmap(place, size, PROT_NONE, RESERVED | MAP_FIXED, -1, 0) == MAP_FAILED ? HSA_STATUS_ERROR : OK;
}

hsa_status_t hsa_amd_vmem_set_access(void* place, size_t size, const hsa_amd_memory_access_desc_t* wishes, size_t count) {
  const std::lock_guard guard(lock);
  char* start = static_cast<char*>(place);
  if (!mappings.contains(start)) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  for (auto at = mappings.find(start); at != mappings.end() && at->first < start + size; ++at)
    for (size_t i = 0; i < count; ++i) at->second.access[wishes[i].agent_handle.handle] = wishes[i].permissions;
  return mprotect(place, size, PROT_READ | PROT_WRITE) ? HSA_STATUS_ERROR : OK;
}

hsa_status_t hsa_amd_vmem_get_access(void* place, hsa_access_permission_t* access, hsa_agent_t agent) {
  const std::lock_guard guard(lock);
  Mapping* mapping = mapping_of(place);
  return mapping ? put(access, mapping->access[agent.handle]) : HSA_STATUS_ERROR_INVALID_ALLOCATION;
}

hsa_status_t hsa_amd_vmem_retain_alloc_handle(hsa_amd_vmem_alloc_handle_t* handle, void* place) {
  const std::lock_guard guard(lock);
  Mapping* mapping = mapping_of(place);
  return mapping ? (++mapping->memory->holders, put(handle, mapping->memory)) : HSA_STATUS_ERROR_INVALID_ALLOCATION;
}

hsa_status_t hsa_amd_vmem_export_shareable_handle(int* file, hsa_amd_vmem_alloc_handle_t handle, uint64_t) {
  return put(file, fcntl(physical(handle).file, F_DUPFD_CLOEXEC, 0));
}

hsa_status_t hsa_amd_vmem_import_shareable_handle(int shared, hsa_amd_vmem_alloc_handle_t* handle) {
  const int file = fcntl(shared, F_DUPFD_CLOEXEC, 0);
  return file < 0 ? HSA_STATUS_ERROR_INVALID_ARGUMENT : put(handle, new Physical{file});
}

hsa_status_t hsa_amd_svm_attributes_set(void* start, size_t size, hsa_amd_svm_attribute_pair_t* pairs, size_t count) {
  const std::lock_guard guard(lock);
  for (size_t i = 0; i < count; ++i) advice.push_back({static_cast<char*>(start), static_cast<char*>(start) + size, pairs[i]});
  return OK;
}

hsa_status_t hsa_amd_svm_attributes_get(void* start, size_t, hsa_amd_svm_attribute_pair_t* pairs, size_t count) {
  const std::lock_guard guard(lock);
  for (hsa_amd_svm_attribute_pair_t* pair = pairs; pair < pairs + count; ++pair) {
    const hsa_amd_svm_attribute_pair_t asked = *pair;
    const bool asks_access = asked.attribute == HSA_AMD_SVM_ATTRIB_ACCESS_QUERY;
    if (asks_access) pair->attribute = HSA_AMD_SVM_ATTRIB_AGENT_NO_ACCESS;
    for (const Advice& it : advice) {
      const bool answers = asks_access ? is_about_access(it.pair.attribute) && it.pair.value == asked.value
                                       : it.pair.attribute == asked.attribute;
      if (answers && it.start <= start && start < it.end) *pair = it.pair;
    }
  }
  return OK;
}

hsa_status_t hsa_amd_svm_prefetch_async(void* start, size_t size, hsa_agent_t agent, uint32_t count, const hsa_signal_t* signals,
                                        hsa_signal_t done) {
  hsa_amd_svm_attribute_pair_t place{HSA_AMD_SVM_ATTRIB_PREFETCH_LOCATION, agent.handle};
  hsa_amd_svm_attributes_set(start, size, &place, 1);
  return after(count, signals, done, [] {});
}
