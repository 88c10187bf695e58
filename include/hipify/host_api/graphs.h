// Graph calls whose CUDA 12 or C++ forms HIP lacks.
#ifndef HIPIFY_HOST_API_GRAPHS_H
#define HIPIFY_HOST_API_GRAPHS_H

#include "common.h"
#include "instantiation.h"
#include "symbols.h"

static inline hipError_t hipify_GraphInstantiate(hipGraphExec_t* executable, hipGraph_t graph,
                                                 unsigned long long flags HIPIFY_DEFAULT(0)) {
  return hipGraphInstantiateWithFlags(executable, graph, flags);
}

typedef struct hipify_GraphExecUpdateResultInfo {
  hipGraphExecUpdateResult result;
  hipGraphNode_t errorNode;
  hipGraphNode_t errorFromNode;  // always null: HIP doesn't say which edge differs
} hipify_GraphExecUpdateResultInfo;

static inline hipError_t hipify_GraphExecUpdate(hipGraphExec_t executable, hipGraph_t graph,
                                                hipify_GraphExecUpdateResultInfo* info) {
  if (!info) return hipErrorInvalidValue;
  info->errorNode = info->errorFromNode = NULL;
  return hipGraphExecUpdate(executable, graph, &info->errorNode, &info->result);
}

static inline hipError_t hipify_GraphExecMemcpyNodeSetParams(hipGraphExec_t executable, hipGraphNode_t node,
                                                             const hipMemcpy3DParms* copy) {
  return hipGraphExecMemcpyNodeSetParams(executable, node, (hipMemcpy3DParms*)copy);
}

#ifdef __cplusplus

template <class T>
hipError_t hipify_UserObjectCreate(hipUserObject_t* object, T* owned, unsigned references, unsigned flags) {
  return hipUserObjectCreate(object, owned, [](void* p) { delete static_cast<T*>(p); }, references, flags);
}

#endif

static inline hipError_t hipify_GraphAddMemcpyNodeToSymbol(hipGraphNode_t* node, hipGraph_t graph,
                                                           const hipGraphNode_t* after, size_t count,
                                                           hipify_symbol to, const void* from, size_t size,
                                                           size_t offset, hipMemcpyKind kind) {
  return hipGraphAddMemcpyNodeToSymbol(node, graph, after, count, to, from, size, offset, kind);
}

static inline hipError_t hipify_GraphAddMemcpyNodeFromSymbol(hipGraphNode_t* node, hipGraph_t graph,
                                                             const hipGraphNode_t* after, size_t count, void* to,
                                                             hipify_symbol from, size_t size, size_t offset,
                                                             hipMemcpyKind kind) {
  return hipGraphAddMemcpyNodeFromSymbol(node, graph, after, count, to, from, size, offset, kind);
}

// HIP's next two leave an error behind even where they succeed.
static inline hipError_t hipify_GraphMemcpyNodeSetParamsToSymbol(hipGraphNode_t node, hipify_symbol to,
                                                                 const void* from, size_t size, size_t offset,
                                                                 hipMemcpyKind kind) {
  const hipError_t before = hipPeekAtLastError(), status = hipGraphMemcpyNodeSetParamsToSymbol(node, to, from, size, offset, kind);
  return status == hipSuccess ? hipify_forget_failure(before) : status;
}

static inline hipError_t hipify_GraphMemcpyNodeSetParamsFromSymbol(hipGraphNode_t node, void* to, hipify_symbol from,
                                                                   size_t size, size_t offset, hipMemcpyKind kind) {
  const hipError_t before = hipPeekAtLastError(), status = hipGraphMemcpyNodeSetParamsFromSymbol(node, to, from, size, offset, kind);
  return status == hipSuccess ? hipify_forget_failure(before) : status;
}

static inline hipError_t hipify_GraphExecMemcpyNodeSetParamsToSymbol(hipGraphExec_t executable, hipGraphNode_t node,
                                                                     hipify_symbol to, const void* from, size_t size,
                                                                     size_t offset, hipMemcpyKind kind) {
  return hipGraphExecMemcpyNodeSetParamsToSymbol(executable, node, to, from, size, offset, kind);
}

static inline hipError_t hipify_GraphExecMemcpyNodeSetParamsFromSymbol(hipGraphExec_t executable,
                                                                       hipGraphNode_t node, void* to,
                                                                       hipify_symbol from, size_t size,
                                                                       size_t offset, hipMemcpyKind kind) {
  return hipGraphExecMemcpyNodeSetParamsFromSymbol(executable, node, to, from, size, offset, kind);
}

#endif
