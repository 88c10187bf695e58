// Launches that take a configuration. HIP has them only from ROCm 7, and without some attributes.
#ifndef HIPIFY_HOST_API_LAUNCH_CONFIG_H
#define HIPIFY_HOST_API_LAUNCH_CONFIG_H

#include "common.h"
#include "grid_limit.h"

#ifdef __cplusplus
#include <utility>
#endif

// Attributes that HIP's enumeration lacks. They let a kernel start early or tune caches, so a launch without
// them computes the same.
#define hipify_LaunchAttributeIgnore 0
#define hipify_LaunchAttributeProgrammaticStreamSerialization 6
#define hipify_LaunchAttributePreferredSharedMemoryCarveout 14

typedef struct hipify_LaunchAttribute {
  int id;
  union hipify_LaunchAttributeFields {
    char pad[64];
    hipAccessPolicyWindow accessPolicyWindow;
    int cooperative;
    int syncPolicy;
    int programmaticStreamSerializationAllowed;
    int priority;
    struct {
      unsigned char default_, remote;
    } memSyncDomainMap;
    int memSyncDomain;
    unsigned sharedMemCarveout;
    // Those of attributes that ROCm lacks. Code may fill them in, and the launch is then refused.
    struct {
      unsigned x, y, z;
    } clusterDim, preferredClusterDim;
    int clusterSchedulingPolicyPreference;
    struct {
      hipEvent_t event;
      int flags, triggerAtBlockStart;
    } programmaticEvent, launchCompletionEvent;
  } val;
} hipify_LaunchAttribute;

typedef struct hipify_LaunchConfig_t {
  dim3 gridDim;
  dim3 blockDim;
  size_t dynamicSmemBytes;
  hipStream_t stream;
  hipify_LaunchAttribute* attrs;
  unsigned numAttrs;
} hipify_LaunchConfig_t;

// Of the attributes, only `cooperative` and a cluster change what a kernel may do. The others are hints.
static inline hipError_t hipify_LaunchKernelExC(const hipify_LaunchConfig_t* config, const void* kernel,
                                                void** arguments) {
  const int cooperative = 2;  // hipLaunchAttributeCooperative, which ROCm has from 6.2
  if (!config || (config->numAttrs && !config->attrs)) return hipErrorInvalidValue;
  for (unsigned i = 0; i < config->numAttrs; ++i) {
    if (HIPIFY_IS_MISSING(config->attrs[i].id)) return hipErrorNotSupported;
  }
#if HIPIFY_ROCM_AT_LEAST(7, 3)
  const int cluster = 4;  // hipLaunchAttributeClusterDimension
  // Later releases have clusters on some GPUs, and HIP says whether this one does. Its structures are like ours.
  for (unsigned i = 0; i < config->numAttrs; ++i) {
    if (config->attrs[i].id == cluster) return hipLaunchKernelExC((const hipLaunchConfig_t*)config, kernel, arguments);
  }
#endif
  for (unsigned i = 0; i < config->numAttrs; ++i) {
    if (config->attrs[i].id == cooperative && config->attrs[i].val.cooperative) {
      return hipLaunchCooperativeKernel(kernel, config->gridDim, config->blockDim, arguments,
                                        (unsigned)config->dynamicSmemBytes, config->stream);
    }
  }
  dim3 grid = config->gridDim;
  grid.x = hipify_blocks_that_fit(grid.x, config->blockDim.x);
  return hipLaunchKernel(kernel, grid, config->blockDim, arguments, config->dynamicSmemBytes, config->stream);
}

#ifdef __cplusplus
template <class... Parameters, class... Arguments>
hipError_t hipify_LaunchKernelEx(const hipify_LaunchConfig_t* config, void (*kernel)(Parameters...),
                                 Arguments&&... arguments) {
  // The kernel reads each argument as its parameter's type, so they are converted first.
  auto launch = [=](Parameters... converted) {
    void* addresses[] = {(void*)__builtin_addressof(converted)..., nullptr};
    return hipify_LaunchKernelExC(config, (const void*)kernel, addresses);
  };
  return launch(std::forward<Arguments>(arguments)...);
}
#endif

#ifdef __HIP__
// A kernel starts only when the one before it has ended, so there is nothing to wait for or to signal.
__device__ inline void hipify_GridDependencySynchronize() {}
__device__ inline void hipify_TriggerProgrammaticLaunchCompletion() {}
#endif

#endif
