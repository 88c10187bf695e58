// CUDA's vector types for hipRTC, which has HIP's built in.
#ifndef HIPIFY_RTC_VECTORS_H
#define HIPIFY_RTC_VECTORS_H

#include "implicit.h"

#if defined(__HIPCC_RTC__)
#define HIPIFY_PLAIN_TYPE(name, Member, length, ...) \
  struct HIPIFY_VECTOR_ALIGNMENT(Member, length) hipify_##name { \
    Member __VA_ARGS__; \
    __device__ operator name() const { return make_##name(__VA_ARGS__); } \
  }; \
  __device__ inline hipify_##name __ldg(const hipify_##name* address) { return *address; }
#else
#define HIPIFY_PLAIN_TYPE(name, Member, length, ...) typedef name hipify_##name;
#endif

#define HIPIFY_PLAIN(name, Member, length, parameters, ...) \
  HIPIFY_PLAIN_TYPE(name, Member, length, __VA_ARGS__) \
  __host__ __device__ inline hipify_##name hipify_make_##name parameters { return hipify_##name{__VA_ARGS__}; }

#define HIPIFY_PLAIN_VECTORS(stem, Element, Member) \
  HIPIFY_PLAIN(stem##1, Member, 1, (Member x), x) \
  HIPIFY_PLAIN(stem##2, Member, 2, (Member x, Member y), x, y) \
  HIPIFY_PLAIN(stem##3, Member, 3, (Member x, Member y, Member z), x, y, z) \
  HIPIFY_PLAIN(stem##4, Member, 4, (Member x, Member y, Member z, Member w), x, y, z, w)

#if defined(__HIP__)
HIPIFY_EACH_ELEMENT(HIPIFY_PLAIN_VECTORS)
#endif

#undef HIPIFY_PLAIN_VECTORS
#undef HIPIFY_PLAIN
#undef HIPIFY_PLAIN_TYPE

#endif
