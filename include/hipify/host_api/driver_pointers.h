// What the driver API tells of a pointer. HIP lacks some attributes, and calls managed memory the host's.
#ifndef HIPIFY_HOST_API_DRIVER_POINTERS_H
#define HIPIFY_HOST_API_DRIVER_POINTERS_H

#include "common.h"
#include "deprecated.h"
#include "device_pointer.h"

static inline hipError_t hipify_answer(void* value, const void* answer, size_t size) {
  memcpy(value, answer, size);
  return hipSuccess;
}

static inline hipError_t hipify_pointer_attribute(void* value, hipPointer_attribute attribute, void* within) {
  hipPointerAttribute_t about;
  const hipError_t status = hipPointerGetAttributes(&about, within);
  if (status != hipSuccess || !value || about.type == hipMemoryTypeUnregistered) return hipErrorInvalidValue;
  const uint64_t nothing = 0;
  const unsigned read_and_write = 3, device = hipMemoryTypeDevice;
  switch (attribute) {
    case HIP_POINTER_ATTRIBUTE_CONTEXT: return hipDevicePrimaryCtxRetain((hipCtx_t*)value, about.device);
    case HIP_POINTER_ATTRIBUTE_ACCESS_FLAGS: return hipify_answer(value, &read_and_write, sizeof read_and_write);
    case HIP_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE: return hipify_answer(value, &nothing, sizeof(int));
    case HIP_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES: return hipify_answer(value, &nothing, sizeof(int));
    default: break;
  }
  if (attribute == HIP_POINTER_ATTRIBUTE_MEMORY_TYPE && about.isManaged) return hipify_answer(value, &device, sizeof device);
  return hipPointerGetAttribute(value, attribute, within);
}

// Programs ask this of any pointer, and a driver call leaves the runtime's last error alone.
static inline hipError_t hipify_DrvPointerGetAttribute(void* value, hipPointer_attribute attribute,
                                                       hipify_DrvDeviceptr within) {
  const hipError_t before = hipPeekAtLastError(), status = hipify_pointer_attribute(value, attribute, (void*)within);
  (void)hipify_forget_failure(before);
  return status;
}

// HIP's call gives the answers for an unknown pointer, and those for a known one are then corrected.
static inline hipError_t hipify_DrvPointerGetAttributes(unsigned count, hipPointer_attribute* attributes,
                                                        void** values, hipify_DrvDeviceptr within) {
  if (!attributes || !values) return hipErrorInvalidValue;
  const hipError_t before = hipPeekAtLastError();
  for (unsigned i = 0; i < count; ++i) {
    if (hipify_pointer_attribute(values[i], attributes[i], (void*)within) == hipSuccess) continue;
    const hipError_t status = hipDrvPointerGetAttributes(1, attributes + i, values + i, (void*)within);
    if (status != hipSuccess) return status;
  }
  return hipify_forget_failure(before);
}

static inline hipError_t hipify_DrvPointerSetAttribute(const void* value, hipPointer_attribute attribute,
                                                       hipify_DrvDeviceptr within) {
  return hipPointerSetAttribute(value, attribute, (void*)within);
}

#endif
