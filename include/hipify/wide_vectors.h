// CUDA 13's vectors of 32 bytes, which name their alignment. Each is a type of its own.
#ifndef HIPIFY_WIDE_VECTORS_H
#define HIPIFY_WIDE_VECTORS_H

#include "toolkit.h"

#define HIPIFY_WIDE_VECTOR(name, Member, alignment) \
  typedef struct __attribute__((aligned(alignment))) hipify_##name { Member x, y, z, w; } hipify_##name; \
  static __inline__ __host__ __device__ hipify_##name hipify_make_##name(Member x, Member y, Member z, Member w) { \
    const hipify_##name vector = {x, y, z, w}; \
    return vector; \
  }
#define HIPIFY_WIDE_VECTORS(stem, Member) \
  HIPIFY_WIDE_VECTOR(stem##4_16a, Member, 16) \
  HIPIFY_WIDE_VECTOR(stem##4_32a, Member, 32)

HIPIFY_WIDE_VECTORS(double, double)
HIPIFY_WIDE_VECTORS(long, long)
HIPIFY_WIDE_VECTORS(ulong, unsigned long)
HIPIFY_WIDE_VECTORS(longlong, long long)
HIPIFY_WIDE_VECTORS(ulonglong, unsigned long long)

#undef HIPIFY_WIDE_VECTORS
#undef HIPIFY_WIDE_VECTOR

#endif
