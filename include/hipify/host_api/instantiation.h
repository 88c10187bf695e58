// Instantiates a graph. HIP takes one flag at most, and doesn't upload.
#ifndef HIPIFY_HOST_API_INSTANTIATION_H
#define HIPIFY_HOST_API_INSTANTIATION_H

#include "common.h"

static inline hipError_t hipify_instantiate(hipGraphExec_t* executable, hipGraph_t graph,
                                            unsigned long long flags HIPIFY_DEFAULT(0)) {
  // The order of ready nodes is only a hint.
  return hipGraphInstantiateWithFlags(executable, graph, flags & ~(unsigned long long)hipGraphInstantiateFlagUseNodePriority);
}
#define hipGraphInstantiateWithFlags hipify_instantiate

#if HIPIFY_ROCM_AT_LEAST(6, 2)
static inline hipError_t hipify_instantiate_as(hipGraphExec_t* executable, hipGraph_t graph, hipGraphInstantiateParams* how) {
  if (!how) return hipErrorInvalidValue;
  const unsigned long long upload = how->flags & hipGraphInstantiateFlagUpload;
  hipError_t status = hipify_instantiate(executable, graph, how->flags - upload);
  if (status == hipSuccess && upload) status = hipGraphUpload(*executable, how->uploadStream);
  how->errNode_out = NULL;
  how->result_out = status == hipSuccess ? hipGraphInstantiateSuccess : hipGraphInstantiateError;
  return status;
}
#define hipGraphInstantiateWithParams hipify_instantiate_as
#endif

#endif
