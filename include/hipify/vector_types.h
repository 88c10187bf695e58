// CUDA's vector types: plain structures with CUDA's layout, and no operators of their own.
//
// They take the place of HIP's through its include guard, so this header must come before any of ROCm's.
// They keep the name of HIP's template, which ROCm's headers use and which is part of a function's symbol.
#ifndef HIPIFY_VECTOR_TYPES_H
#define HIPIFY_VECTOR_TYPES_H

#include "host.h"
#include "preferred.h"

// Calls DEFINE(stem, the argument of HIP's template, the type of the members).
#define HIPIFY_EACH_ELEMENT(DEFINE) \
  DEFINE(char, char, signed char) \
  DEFINE(uchar, unsigned char, unsigned char) \
  DEFINE(short, short, short) \
  DEFINE(ushort, unsigned short, unsigned short) \
  DEFINE(int, int, int) \
  DEFINE(uint, unsigned, unsigned) \
  DEFINE(long, long, long) \
  DEFINE(ulong, unsigned long, unsigned long) \
  DEFINE(longlong, long long, long long) \
  DEFINE(ulonglong, unsigned long long, unsigned long long) \
  DEFINE(float, float, float) \
  DEFINE(double, double, double)

#define HIPIFY_VECTOR_ALIGNMENT(Member, length) \
  __attribute__((aligned(length == 3 ? sizeof(Member) : length * sizeof(Member) < 16 ? length * sizeof(Member) : 16)))

#if defined(__HIPCC_RTC__) || defined(__HIP_PLATFORM_NVIDIA__)
// The compiler has the types built in.
#elif defined(HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H)
#pragma message("hipify: a HIP header came first, so float4 and the like have HIP's operators, braces and alignment")
#else
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H

#include <hip/hip_common.h>
#include <hip/hip_version.h>
#include <hip/amd_detail/host_defines.h>

#if defined(__cplusplus)
extern "C++" {
#include <array>
#include <iosfwd>
#include <type_traits>

template <class Element, unsigned Length> struct HIP_vector_type;

// ROCm's headers pass these to the device library.
template <class Element, unsigned Length> struct HIP_vector_base {
#if defined(__clang__)
  typedef Element Native_vec_ __attribute__((ext_vector_type(Length)));
#else
  typedef Element Native_vec_[Length];
#endif
};

#if defined(__HIP__)
template <class Element, unsigned Length>
__host__ __device__ inline typename HIP_vector_base<Element, Length>::Native_vec_ get_native_vector(
    const HIP_vector_type<Element, Length>& vector) {
  typename HIP_vector_base<Element, Length>::Native_vec_ native = {};
  __builtin_memcpy(&native, &vector, sizeof vector);
  return native;
}

// Textures and surfaces convert their elements with this. Elements that the source lacks are zero.
template <class To, unsigned ToLength, class From, unsigned FromLength>
__host__ __device__ inline HIP_vector_type<To, ToLength> __hipMapVector(const HIP_vector_type<From, FromLength>& from) {
  const auto source = get_native_vector(from);
  typename HIP_vector_base<To, ToLength>::Native_vec_ converted = {};
  for (unsigned at = 0; at < ToLength && at < FromLength; ++at) converted[at] = static_cast<To>(source[at]);
  HIP_vector_type<To, ToLength> to;
  __builtin_memcpy(&to, &converted, sizeof to);
  return to;
}
#endif

#if defined(__HIP__) && HIP_VERSION_MAJOR < 7
#define HIPIFY_VECTOR_DATA \
  __host__ __device__ Native_vec_ hipify_native() const { return get_native_vector(*this); } \
  __declspec(property(get = hipify_native)) Native_vec_ data;
#else
#define HIPIFY_VECTOR_DATA
#endif

// Code for HIP, such as ROCm's own headers, writes `float2(a, b)`. C++20 lets any aggregate take that. Before it, a
// class stays an aggregate if its constructors are deleted, and a deleted template may have a specialization that isn't.
#if __cplusplus >= 201103L && __cplusplus <= 201703L
#define HIPIFY_DECLARE_CONSTRUCTOR(...) \
  HIP_vector_type() = default; \
  template <int = 0> constexpr __host__ __device__ HIP_vector_type(__VA_ARGS__) = delete;
#define HIPIFY_DEFINE_CONSTRUCTOR(name, parameters, ...) \
  template <> constexpr __host__ __device__ name::HIP_vector_type parameters : __VA_ARGS__ {}
#endif

// The subscript is for rocRAND. Only a member can be one, so it competes with nothing of a project's.
#define HIPIFY_VECTOR(name, Element, Member, length, constructor, ...) \
  template <> struct HIPIFY_VECTOR_ALIGNMENT(Member, length) HIP_vector_type<Element, length> { \
    Member __VA_ARGS__; \
    typedef Element value_type; \
    typedef HIP_vector_base<Element, length>::Native_vec_ Native_vec_; \
    constructor \
    __host__ __device__ Member& operator[](__SIZE_TYPE__ at) { return reinterpret_cast<Member*>(this)[at]; } \
    __host__ __device__ const Member& operator[](__SIZE_TYPE__ at) const { \
      return reinterpret_cast<const Member*>(this)[at]; \
    } \
    HIPIFY_VECTOR_DATA \
  }; \
  typedef HIP_vector_type<Element, length> name;
#else
#define HIPIFY_VECTOR(name, Element, Member, length, constructor, ...) \
  typedef struct HIPIFY_VECTOR_ALIGNMENT(Member, length) name { Member __VA_ARGS__; } name;
#endif

#ifndef HIPIFY_DECLARE_CONSTRUCTOR
#define HIPIFY_DECLARE_CONSTRUCTOR(...)
#define HIPIFY_DEFINE_CONSTRUCTOR(...)
#endif

#define HIPIFY_MAKE_VECTOR(name, parameters, ...) \
  static __inline__ __host__ __device__ name make_##name parameters { \
    const name vector = {__VA_ARGS__}; \
    return vector; \
  }

#define HIPIFY_VECTORS(stem, Element, Member) \
  HIPIFY_VECTOR(stem##1, Element, Member, 1, , x) \
  HIPIFY_VECTOR(stem##2, Element, Member, 2, HIPIFY_DECLARE_CONSTRUCTOR(Member, Member), x, y) \
  HIPIFY_VECTOR(stem##3, Element, Member, 3, HIPIFY_DECLARE_CONSTRUCTOR(Member, Member, Member), x, y, z) \
  HIPIFY_VECTOR(stem##4, Element, Member, 4, HIPIFY_DECLARE_CONSTRUCTOR(Member, Member, Member, Member), x, y, z, w) \
  HIPIFY_DEFINE_CONSTRUCTOR(stem##2, (Member a, Member b), x(a), y(b)) \
  HIPIFY_DEFINE_CONSTRUCTOR(stem##3, (Member a, Member b, Member c), x(a), y(b), z(c)) \
  HIPIFY_DEFINE_CONSTRUCTOR(stem##4, (Member a, Member b, Member c, Member d), x(a), y(b), z(c), w(d)) \
  HIPIFY_MAKE_VECTOR(stem##1, (Member x), x) \
  HIPIFY_MAKE_VECTOR(stem##2, (Member x, Member y), x, y) \
  HIPIFY_MAKE_VECTOR(stem##3, (Member x, Member y, Member z), x, y, z) \
  HIPIFY_MAKE_VECTOR(stem##4, (Member x, Member y, Member z, Member w), x, y, z, w)

HIPIFY_EACH_ELEMENT(HIPIFY_VECTORS)

#undef HIPIFY_VECTORS
#undef HIPIFY_MAKE_VECTOR
#undef HIPIFY_DEFINE_CONSTRUCTOR
#undef HIPIFY_DECLARE_CONSTRUCTOR
#undef HIPIFY_VECTOR
#undef HIPIFY_VECTOR_DATA

#if defined(__cplusplus)
// CUDA's dim3 converts to and from uint3. Only members can do that, so they go in ahead of HIP's constructor.
#define dim3(...) \
  dim3(uint3 sizes) : x(sizes.x), y(sizes.y), z(sizes.z) {} \
  constexpr __host__ __device__ operator uint3() const { return uint3{x, y, z}; } \
  constexpr __host__ __device__ dim3(__VA_ARGS__)
#include <hip/hip_runtime_api.h>
#undef dim3

#if defined(__HIP__)
// rocPRIM counts the parts of a three-way partition in a uint2. Only its own code finds this operator.
namespace rocprim {
__host__ __device__ inline uint2 operator+(const uint2& a, const uint2& b) HIPIFY_PREFERRED {
  return make_uint2(a.x + b.x, a.y + b.y);
}
}  // namespace rocprim
#endif
}
#else
#include <hip/hip_runtime_api.h>
#endif
#endif

#endif
