// A texture or surface handle as the integer that it is in CUDA. In HIP it is a pointer.
#ifndef HIPIFY_HANDLE_BITS_H
#define HIPIFY_HANDLE_BITS_H

#include "toolkit.h"

#if defined(__cplusplus)
#include <hip/hip_runtime_api.h>

// What its operators give converts both to an integer and to a handle, so it fits wherever CUDA's result does.
class hipify_handle_bits {
  unsigned long long bits;

 public:
  template <class T> __host__ __device__ hipify_handle_bits(T value) : bits((unsigned long long)value) {}

  __host__ __device__ operator unsigned long long() const { return bits; }
  __host__ __device__ operator hipTextureObject_t() const { return (hipTextureObject_t)bits; }
  __host__ __device__ operator hipSurfaceObject_t() const { return (hipSurfaceObject_t)bits; }

#define HIPIFY_BIT_OPERATOR(op)                                                    \
  template <class T> __host__ __device__ hipify_handle_bits operator op(T other) const { \
    return bits op(unsigned long long) other;                                      \
  }
  HIPIFY_BIT_OPERATOR(&)
  HIPIFY_BIT_OPERATOR(|)
  HIPIFY_BIT_OPERATOR(^)
  HIPIFY_BIT_OPERATOR(<<)
  HIPIFY_BIT_OPERATOR(>>)
#undef HIPIFY_BIT_OPERATOR
};

#endif

#endif
