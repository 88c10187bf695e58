// The bits of a half, and of a pair. HIP's types start with a _Float16, so `__half_raw{0x3c00}` is 15360
// there and not 1, and the members of its pair are not integers.
#ifndef HIPIFY_DEVICE_HALF_RAW_H
#define HIPIFY_DEVICE_HALF_RAW_H

#include "fp16.h"

#include <hip/hip_version.h>

#ifdef __cplusplus
// HIP has these from ROCm 6.2. For a host compiler, bf16_host.h defines them.
#if defined(__HIP__) && HIP_VERSION_MAJOR == 6 && HIP_VERSION_MINOR < 2
struct __hip_bfloat16_raw {
  unsigned short x;
};
struct alignas(4) __hip_bfloat162_raw {
  unsigned short x, y;
};
#endif

// Being one of HIP's, it converts to __half wherever that does.
struct hipify_half_raw : __half_raw {
  hipify_half_raw() = default;
#if defined(__HIP__)
  HIPIFY_PORTABLE constexpr hipify_half_raw(unsigned short bits) : __half_raw{{__builtin_bit_cast(_Float16, bits)}} {}
#else
  constexpr hipify_half_raw(unsigned short bits) : __half_raw{bits} {}
#endif
  HIPIFY_PORTABLE constexpr hipify_half_raw(const __half_raw& raw) : __half_raw(raw) {}
  HIPIFY_PORTABLE hipify_half_raw(const __half& value) : __half_raw(hipify::detail::num::bit_cast<__half_raw>(value)) {}
};

struct alignas(4) hipify_half2_raw {
  unsigned short x, y;

  hipify_half2_raw() = default;
  HIPIFY_PORTABLE constexpr hipify_half2_raw(unsigned short low, unsigned short high = 0) : x(low), y(high) {}
  template <class Pair, hipify::detail::num::IfOneOf<Pair, __half2, __half2_raw> = 0>
  HIPIFY_PORTABLE hipify_half2_raw(const Pair& pair)
      : hipify_half2_raw(hipify::detail::num::bit_cast<hipify_half2_raw>(pair)) {}
  HIPIFY_PORTABLE operator __half2() const { return hipify::detail::num::bit_cast<__half2>(*this); }
};
#else
typedef struct __half_raw hipify_half_raw;
typedef struct __half2_raw hipify_half2_raw;
#endif

#endif
