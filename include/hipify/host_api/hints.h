// Attributes of streams and kernel nodes that only tune a program. Those that HIP refuses are accepted, and read as zero.
#ifndef HIPIFY_HOST_API_HINTS_H
#define HIPIFY_HOST_API_HINTS_H

#include "common.h"

static inline hipError_t hipify_after_hint(hipError_t before, hipError_t status, int attribute, void* answer, size_t size) {
  const int cooperative = 2, cluster = 4;  // the attributes that are no hints
  if (HIPIFY_IS_MISSING(attribute)) return hipErrorNotSupported;
  if (status != hipErrorInvalidValue || attribute == cooperative || attribute == cluster) return status;
  if (answer) memset(answer, 0, size);
  return hipify_forget_failure(before);
}

#if HIPIFY_ROCM_AT_LEAST(7, 1)
static inline hipError_t hipify_set_stream_attribute(hipStream_t stream, hipStreamAttrID attribute,
                                                     const hipStreamAttrValue* value) {
  const hipError_t before = hipPeekAtLastError(), status = hipStreamSetAttribute(stream, attribute, value);
  return value ? hipify_after_hint(before, status, attribute, NULL, 0) : status;
}
#define hipStreamSetAttribute hipify_set_stream_attribute

static inline hipError_t hipify_get_stream_attribute(hipStream_t stream, hipStreamAttrID attribute,
                                                     hipStreamAttrValue* value) {
  const hipError_t before = hipPeekAtLastError(), status = hipStreamGetAttribute(stream, attribute, value);
  return value ? hipify_after_hint(before, status, attribute, value, sizeof *value) : status;
}
#define hipStreamGetAttribute hipify_get_stream_attribute
#endif

static inline hipError_t hipify_set_node_attribute(hipGraphNode_t node, hipKernelNodeAttrID attribute,
                                                   const hipKernelNodeAttrValue* value) {
  const hipError_t before = hipPeekAtLastError(), status = hipGraphKernelNodeSetAttribute(node, attribute, value);
  return node && value ? hipify_after_hint(before, status, attribute, NULL, 0) : status;
}
#define hipGraphKernelNodeSetAttribute hipify_set_node_attribute

static inline hipError_t hipify_get_node_attribute(hipGraphNode_t node, hipKernelNodeAttrID attribute,
                                                   hipKernelNodeAttrValue* value) {
  const hipError_t before = hipPeekAtLastError(), status = hipGraphKernelNodeGetAttribute(node, attribute, value);
  return node && value ? hipify_after_hint(before, status, attribute, value, sizeof *value) : status;
}
#define hipGraphKernelNodeGetAttribute hipify_get_node_attribute

// HIP keeps one attribute for a node, and refuses to copy it over another.
static inline hipError_t hipify_copy_node_attributes(hipGraphNode_t to, hipGraphNode_t from) {
  const hipError_t before = hipPeekAtLastError(), status = hipGraphKernelNodeCopyAttributes(to, from);
  return status == hipErrorInvalidContext ? hipify_forget_failure(before) : status;
}
#define hipGraphKernelNodeCopyAttributes hipify_copy_node_attributes

#endif
