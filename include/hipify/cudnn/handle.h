// The handle, and the bookkeeping of one call on it.
#ifndef HIPIFY_CUDNN_HANDLE_H
#define HIPIFY_CUDNN_HANDLE_H

#include "../toolkit.h"

#include <hip/hip_runtime_api.h>

#ifndef __cplusplus
// MIOpen's header uses this structure without the keyword, which only C++ allows.
typedef struct miopenTensorArgument_t miopenTensorArgument_t;
#endif
#include <miopen/miopen.h>

#include "tensor.h"

typedef struct hipify_cudnnContext {
  miopenHandle_t miopen;
  hipStream_t stream;
  struct hipify_cudnn_plan* plans;  // See convolution_plan.h.
}* hipify_cudnnHandle_t;

static inline hipify_cudnnStatus_t hipify_cudnn_from_miopen(miopenStatus_t status, const char* cause) {
  switch ((int)status) {
    case miopenStatusSuccess: return HIPIFY_CUDNN_STATUS_SUCCESS;
    case miopenStatusNotInitialized: return hipify_cudnn_error(HIPIFY_CUDNN_STATUS_NOT_INITIALIZED, cause);
    case miopenStatusInvalidValue:
    case miopenStatusBadParm: return hipify_cudnn_error(HIPIFY_CUDNN_STATUS_BAD_PARAM, cause);
    case miopenStatusAllocFailed: return hipify_cudnn_error(HIPIFY_CUDNN_STATUS_ALLOC_FAILED, cause);
    case miopenStatusInternalError: return hipify_cudnn_error(HIPIFY_CUDNN_STATUS_INTERNAL_ERROR, cause);
    case miopenStatusNotImplemented:
    case miopenStatusUnsupportedOp: return hipify_cudnn_error(HIPIFY_CUDNN_STATUS_NOT_SUPPORTED, cause);
    case miopenStatusVersionMismatch: return hipify_cudnn_error(HIPIFY_CUDNN_STATUS_VERSION_MISMATCH, cause);
    default: return hipify_cudnn_error(HIPIFY_CUDNN_STATUS_EXECUTION_FAILED, cause);
  }
}

// miopenCreate may make a stream of its own, where cuDNN starts on the default stream.
static inline hipify_cudnnStatus_t hipify_cudnnCreate(hipify_cudnnHandle_t* handle) {
  miopenHandle_t miopen;
  HIPIFY_CUDNN_REQUIRE(handle);
  *handle = NULL;
  HIPIFY_CUDNN_TRY(
      hipify_cudnn_from_miopen(miopenCreateWithStream(&miopen, NULL), "miopenCreateWithStream failed"));
  *handle = (hipify_cudnnHandle_t)calloc(1, sizeof **handle);
  if (!*handle) {
    miopenDestroy(miopen);
    return HIPIFY_CUDNN_STATUS_ALLOC_FAILED;
  }
  (*handle)->miopen = miopen;
  return HIPIFY_CUDNN_STATUS_SUCCESS;
}

static inline hipify_cudnnStatus_t hipify_cudnnDestroy(hipify_cudnnHandle_t handle) {
  if (!handle) return HIPIFY_CUDNN_STATUS_SUCCESS;
  miopenStatus_t status = miopenDestroy(handle->miopen);
  free(handle->plans);
  free(handle);
  return hipify_cudnn_from_miopen(status, "miopenDestroy failed");
}

static inline hipify_cudnnStatus_t hipify_cudnnSetStream(hipify_cudnnHandle_t handle, hipStream_t stream) {
  HIPIFY_CUDNN_REQUIRE(handle);
  if (stream == handle->stream) return HIPIFY_CUDNN_STATUS_SUCCESS;
  HIPIFY_CUDNN_TRY(
      hipify_cudnn_from_miopen(miopenSetStream(handle->miopen, stream), "miopenSetStream failed"));
  handle->stream = stream;
  return HIPIFY_CUDNN_STATUS_SUCCESS;
}

static inline hipify_cudnnStatus_t hipify_cudnnGetStream(hipify_cudnnHandle_t handle, hipStream_t* stream) {
  HIPIFY_CUDNN_REQUIRE(handle && stream);
  *stream = handle->stream;
  return HIPIFY_CUDNN_STATUS_SUCCESS;
}

// What a call has borrowed, and its first failure. After a failure every step does nothing, so a
// call reads straight through and gives everything back at its end.
typedef struct {
  hipify_cudnnHandle_t handle;
  hipify_cudnnStatus_t status;
  int descriptor_count, buffer_count;
  miopenTensorDescriptor_t descriptors[32];
  void* buffers[16];
} hipify_cudnn_call;

#define HIPIFY_CUDNN_MIOPEN(call, function, ...) \
  ((call)->status                                \
       ? (void)0                                 \
       : (void)((call)->status = hipify_cudnn_from_miopen(function(__VA_ARGS__), #function " failed")))

static inline hipify_cudnn_call hipify_cudnn_begin(hipify_cudnnHandle_t handle) {
  hipify_cudnn_call call = {handle, HIPIFY_CUDNN_STATUS_SUCCESS, 0, 0, {NULL}, {NULL}};
  if (!handle) call.status = hipify_cudnn_error(HIPIFY_CUDNN_STATUS_BAD_PARAM, "the handle is null");
  return call;
}

static inline void hipify_cudnn_fail(hipify_cudnn_call* call, hipify_cudnnStatus_t status,
                                     const char* cause) {
  if (!call->status) call->status = hipify_cudnn_error(status, cause);
}

static inline miopenHandle_t hipify_cudnn_miopen(const hipify_cudnn_call* call) {
  return call->handle->miopen;
}

static inline hipify_cudnnStatus_t hipify_cudnn_end(hipify_cudnn_call* call) {
  while (call->descriptor_count) miopenDestroyTensorDescriptor(call->descriptors[--call->descriptor_count]);
  while (call->buffer_count)
    if (hipFreeAsync(call->buffers[--call->buffer_count], call->handle->stream) != hipSuccess)
      hipify_cudnn_fail(call, HIPIFY_CUDNN_STATUS_EXECUTION_FAILED, "hipFreeAsync failed");
  return call->status;
}

// Ordered on the handle's stream, so it neither waits for the device nor breaks a graph capture.
static inline void* hipify_cudnn_borrow(hipify_cudnn_call* call, size_t bytes) {
  void* buffer = NULL;
  if (call->status || !bytes) return NULL;
  if (call->buffer_count == sizeof call->buffers / sizeof *call->buffers ||
      hipMallocAsync(&buffer, bytes, call->handle->stream) != hipSuccess) {
    hipify_cudnn_fail(call, HIPIFY_CUDNN_STATUS_ALLOC_FAILED, "no device memory for a temporary buffer");
    return NULL;
  }
  return call->buffers[call->buffer_count++] = buffer;
}

static inline void* hipify_cudnn_borrow_tensor(hipify_cudnn_call* call, const hipify_cudnn_tensor* packed) {
  return hipify_cudnn_borrow(call, hipify_cudnn_count(packed) * hipify_cudnn_element_size(packed->type));
}

static inline miopenTensorDescriptor_t hipify_cudnn_describe(hipify_cudnn_call* call,
                                                             const hipify_cudnn_tensor* tensor) {
  miopenTensorDescriptor_t descriptor = NULL;
  miopenDataType_t type = tensor->type == HIPIFY_CUDNN_DATA_HALF       ? miopenHalf
                          : tensor->type == HIPIFY_CUDNN_DATA_BFLOAT16 ? miopenBFloat16
                                                                       : miopenFloat;
  if (type == miopenFloat && tensor->type != HIPIFY_CUDNN_DATA_FLOAT)
    hipify_cudnn_fail(call, HIPIFY_CUDNN_STATUS_NOT_SUPPORTED,
                      "MIOpen computes only in float, half and bfloat16");
  if (tensor->rank > 5)
    hipify_cudnn_fail(call, HIPIFY_CUDNN_STATUS_NOT_SUPPORTED, "MIOpen takes 5 dimensions at most");
  if (call->descriptor_count == sizeof call->descriptors / sizeof *call->descriptors)
    hipify_cudnn_fail(call, HIPIFY_CUDNN_STATUS_INTERNAL_ERROR, "too many descriptors in one call");
  HIPIFY_CUDNN_MIOPEN(call, miopenCreateTensorDescriptor, &descriptor);
  if (descriptor) call->descriptors[call->descriptor_count++] = descriptor;
  HIPIFY_CUDNN_MIOPEN(call, miopenSetTensorDescriptor, descriptor, type, tensor->rank, tensor->dims,
                      tensor->strides);
  return descriptor;
}

// Four packed dimensions, as most of MIOpen wants: the batch, the channels, and the rest in two.
static inline miopenTensorDescriptor_t hipify_cudnn_describe_4d(hipify_cudnn_call* call,
                                                                const hipify_cudnn_tensor* tensor) {
  hipify_cudnn_tensor folded = {tensor->type, 4, {1, 1, 1, 1}, {0}};
  for (int axis = 0; axis < tensor->rank; ++axis)
    folded.dims[axis < 2 ? axis : axis + 1 < tensor->rank ? 2 : 3] *= tensor->dims[axis];
  folded = hipify_cudnn_packed(&folded, folded.type, HIPIFY_CUDNN_TENSOR_NCHW);
  return hipify_cudnn_describe(call, &folded);
}

#endif
