// threadIdx, blockIdx, blockDim and gridDim as whole values, with the types that they have in CUDA.
#ifndef HIPIFY_INDICES_H
#define HIPIFY_INDICES_H

#include "implicit.h"

#if defined(__cplusplus)
// A variable of the project's that has one of the names stays what it is.
template <class T> constexpr T&& hipify_index(T&& value) { return static_cast<T&&>(value); }
#endif

#if defined(__HIP__)
#define HIPIFY_INDEX(Type, name) \
  __device__ inline Type hipify_index(const decltype(name)&) { return Type{name.x, name.y, name.z}; }
HIPIFY_INDEX(uint3, threadIdx)
HIPIFY_INDEX(uint3, blockIdx)
HIPIFY_INDEX(dim3, blockDim)
HIPIFY_INDEX(dim3, gridDim)
#undef HIPIFY_INDEX
#endif

#endif
