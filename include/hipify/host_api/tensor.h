// cuTENSOR calls that have other types in hipTensor.
#ifndef HIPIFY_HOST_API_TENSOR_H
#define HIPIFY_HOST_API_TENSOR_H

#include "common.h"

#if __has_include(<hiptensor/hiptensor.h>)
#include <hiptensor/hiptensor.h>

// cuTENSOR's data types are CUDA's own. hipTensor has another enumeration, with the same numbers as HIP's.
static inline hiptensorStatus_t hipify_tensorCreateTensorDescriptor(hiptensorHandle_t handle,
                                                                    hiptensorTensorDescriptor_t* descriptor,
                                                                    uint32_t modes, const int64_t extents[],
                                                                    const int64_t strides[], int type,
                                                                    uint32_t alignment) {
  return hiptensorCreateTensorDescriptor(handle, descriptor, modes, extents, strides, (hiptensorDataType_t)type,
                                         alignment);
}
#endif

#endif
