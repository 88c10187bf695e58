// The system, its agents and their pools of memory.
#include <hsa/hsa_ext_image.h>
#include <hsa/hsa_ven_amd_loader.h>

#include <cstdlib>

#include "model.h"

namespace {

uint64_t gpu_count() { return getenv("WAVEFRONT_GPUS") ? strtoul(getenv("WAVEFRONT_GPUS"), nullptr, 10) : 1; }
bool is_gfx9() { return arch().starts_with("gfx9"); }
bool has_images() { return arch() != "gfx942" && arch() != "gfx950"; }
hsa_status_t put_text(void* to, const std::string& text) { return strcpy(static_cast<char*>(to), text.c_str()), OK; }

}  // namespace

std::string arch() { return getenv("ARCH") ? getenv("ARCH") : "gfx90a"; }

hsa_status_t hsa_init() { return OK; }
hsa_status_t hsa_shut_down() { return OK; }
hsa_status_t hsa_status_string(hsa_status_t, const char** text) { return put(text, &*"an error in the model"); }

hsa_status_t hsa_system_get_info(hsa_system_info_t what, void* value) {
  switch (int(what)) {
    case HSA_SYSTEM_INFO_TIMESTAMP: return put(value, now());
    case HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY: return put(value, uint64_t{1'000'000'000});
    case HSA_AMD_SYSTEM_INFO_SVM_SUPPORTED:
    case HSA_AMD_SYSTEM_INFO_VIRTUAL_MEM_API_SUPPORTED:
    case HSA_AMD_SYSTEM_INFO_DMABUF_SUPPORTED: return put(value, true);
    default: return put(value, false);
  }
}

hsa_status_t hsa_system_get_major_extension_table(uint16_t, uint16_t, size_t size, void* table) {
  memset(table, 0, size);
  static_cast<hsa_ven_amd_loader_1_00_pfn_t*>(table)->hsa_ven_amd_loader_query_host_address =
      [](const void* device, const void** host) { return put(host, device); };
  return OK;
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*visit)(hsa_agent_t, void*), void* data) {
  for (uint64_t agent = CPU.handle; agent <= CPU.handle + gpu_count(); ++agent) visit({agent}, data);
  return OK;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t what, void* value) {
  static uint32_t registers[2];
  switch (int(what)) {
    case HSA_AGENT_INFO_DEVICE: return put(value, agent.handle == CPU.handle ? HSA_DEVICE_TYPE_CPU : HSA_DEVICE_TYPE_GPU);
    case HSA_AGENT_INFO_NAME: return put_text(value, arch());
    case HSA_AMD_AGENT_INFO_PRODUCT_NAME: return put_text(value, "Wavefront model");
    case HSA_AMD_AGENT_INFO_UUID: return put_text(value, "GPU-0123456789abcde" + std::to_string(agent.handle % 10));
    case HSA_AGENT_INFO_NODE:
    case HSA_AMD_AGENT_INFO_DRIVER_NODE_ID: return put(value, uint32_t(agent.handle - CPU.handle));
    case HSA_AMD_AGENT_INFO_BDFID: return put(value, uint32_t(agent.handle << 8));
    case HSA_AGENT_INFO_PROFILE: return put(value, HSA_PROFILE_BASE);
    case HSA_AGENT_INFO_WAVEFRONT_SIZE: return put(value, is_gfx9() ? 64 : 32);
    case HSA_AGENT_INFO_WORKGROUP_MAX_SIZE: return put(value, 1024);
    case HSA_AGENT_INFO_WORKGROUP_MAX_DIM: return put(value, (uint16_t[3]){1024, 1024, 1024});
    case HSA_AGENT_INFO_CACHE_SIZE: return put(value, (uint32_t[4]){16 << 10, 8 << 20});
    case HSA_AGENT_INFO_EXTENSIONS: return put(value, (char[128]){1 << HSA_EXTENSION_IMAGES});
    case HSA_AGENT_INFO_VERSION_MAJOR:
    case HSA_AGENT_INFO_VERSION_MINOR: return put(value, uint16_t{1});
    case HSA_AGENT_INFO_QUEUE_MAX_SIZE: return put(value, 1 << 17);
    case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT:
    case HSA_AMD_AGENT_INFO_COOPERATIVE_COMPUTE_UNIT_COUNT: return put(value, 4);
    case HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU: return put(value, is_gfx9() ? 4 : 2);
    case HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU: return put(value, 32);
    case HSA_AMD_AGENT_INFO_CACHELINE_SIZE: return put(value, 128);
    case HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY:
    case HSA_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY:
    case HSA_AMD_AGENT_INFO_MEMORY_WIDTH: return put(value, 1024);
    case HSA_AMD_AGENT_INFO_NUM_XCC:
    case HSA_AMD_AGENT_INFO_NUM_SDMA_ENG: return put(value, 1);
    case HSA_AMD_AGENT_INFO_TIMESTAMP_FREQUENCY: return put(value, uint64_t{100'000'000});
    case HSA_AMD_AGENT_INFO_MEMORY_AVAIL: return put(value, MEMORY - memory_in_use(agent));
    case HSA_AMD_AGENT_INFO_SCRATCH_LIMIT_MAX:
    case HSA_AMD_AGENT_INFO_SCRATCH_LIMIT_CURRENT: return put(value, MEMORY);
    case HSA_AMD_AGENT_INFO_MEMORY_PROPERTIES: return put(value, uint64_t{});
    case HSA_AMD_AGENT_INFO_NEAREST_CPU: return put(value, CPU);
    case HSA_AMD_AGENT_INFO_HDP_FLUSH: return put(value, hsa_amd_hdp_flush_t{registers, registers + 1});
    case HSA_AMD_AGENT_INFO_COOPERATIVE_QUEUES: return put(value, true);
    case HSA_AMD_AGENT_INFO_SVM_DIRECT_HOST_ACCESS: return put(value, false);
    case HSA_EXT_AGENT_INFO_MAX_SAMPLER_HANDLERS:
    case HSA_EXT_AGENT_INFO_MAX_IMAGE_RD_HANDLES:
    case HSA_EXT_AGENT_INFO_MAX_IMAGE_RORW_HANDLES: return put(value, has_images() ? 64 : 0);
    case HSA_EXT_AGENT_INFO_IMAGE_1D_MAX_ELEMENTS:
    case HSA_EXT_AGENT_INFO_IMAGE_1DA_MAX_ELEMENTS: return put(value, 16384);
    case HSA_EXT_AGENT_INFO_IMAGE_1DB_MAX_ELEMENTS: return put(value, 1 << 28);
    case HSA_EXT_AGENT_INFO_IMAGE_2D_MAX_ELEMENTS:
    case HSA_EXT_AGENT_INFO_IMAGE_2DA_MAX_ELEMENTS: return put(value, (uint32_t[2]){16384, 16384});
    case HSA_EXT_AGENT_INFO_IMAGE_3D_MAX_ELEMENTS: return put(value, (uint32_t[3]){16384, 16384, 8192});
    case HSA_EXT_AGENT_INFO_IMAGE_ARRAY_MAX_LAYERS: return put(value, 8192);
    default: return put(value, 0);
  }
}

hsa_status_t hsa_agent_iterate_isas(hsa_agent_t, hsa_status_t (*visit)(hsa_isa_t, void*), void* data) {
  return visit({1}, data);
}

hsa_status_t hsa_isa_get_info_alt(hsa_isa_t, hsa_isa_info_t what, void* value) {
  const std::string name = "amdgcn-amd-amdhsa--" + arch() + (is_gfx9() ? ":sramecc+:xnack-" : "");
  return what == HSA_ISA_INFO_NAME ? put_text(value, name) : put(value, uint32_t(name.size() + 1));
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(hsa_agent_t agent, hsa_status_t (*visit)(hsa_amd_memory_pool_t, void*),
                                                void* data) {
  for (uint64_t kind = FINE; kind < (agent.handle == CPU.handle ? GROUP : POOLS); ++kind)
    visit({agent.handle * POOLS + kind}, data);
  return OK;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t pool, hsa_amd_memory_pool_info_t what, void* value) {
  const uint64_t kind = pool.handle % POOLS;
  const int arguments = pool.handle / POOLS == CPU.handle ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT : 0;
  switch (what) {
    case HSA_AMD_MEMORY_POOL_INFO_SEGMENT: return put(value, kind == GROUP ? HSA_AMD_SEGMENT_GROUP : HSA_AMD_SEGMENT_GLOBAL);
    case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS:
      return put(value, kind == FINE ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED | arguments
                                     : int(HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED));
    case HSA_AMD_MEMORY_POOL_INFO_SIZE: return put(value, kind == GROUP ? size_t{65536} : MEMORY);
    default: return put(value, PAGE);
  }
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(hsa_agent_t, hsa_amd_memory_pool_t, hsa_amd_agent_memory_pool_info_t what,
                                                void* value) {
  if (what != HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO) return put(value, 1);
  hsa_amd_memory_pool_link_info_t link{};
  link.atomic_support_32bit = link.atomic_support_64bit = true, link.link_type = HSA_AMD_LINK_INFO_TYPE_PCIE;
  return put(value, link);
}
