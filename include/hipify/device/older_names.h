// Older spellings of intrinsics, which nvcc still declares. They are templates, so that a project's own functions win.
#ifndef HIPIFY_DEVICE_OLDER_NAMES_H
#define HIPIFY_DEVICE_OLDER_NAMES_H

#include "convert.h"
#include "rounding.h"

#if defined(__HIP__)
#define HIPIFY_OLDER template <int = 0> HIPIFY_INTRINSIC

HIPIFY_OLDER bool syncthreads_and(bool vote) { return __syncthreads_and(vote); }
HIPIFY_OLDER bool syncthreads_or(bool vote) { return __syncthreads_or(vote); }
HIPIFY_OLDER int syncthreads_count(bool vote) { return __syncthreads_count(vote); }
HIPIFY_OLDER double fdivide(double a, double b) { return a / b; }

// The mode is a cudaRoundMode: to nearest, towards zero, up or down.
#define HIPIFY_IN_MODE(name, ...) \
  (mode == 0   ? name##_rn(__VA_ARGS__) \
   : mode == 1 ? name##_rz(__VA_ARGS__) \
   : mode == 2 ? name##_ru(__VA_ARGS__) \
               : name##_rd(__VA_ARGS__))
#define HIPIFY_ARITHMETIC(name) \
  HIPIFY_OLDER double name(double a, double b, int mode = 0) { return HIPIFY_IN_MODE(hipify_##name, a, b); }
#define HIPIFY_CONVERSION(To, name, From, prefix, usual) \
  HIPIFY_OLDER To name(From value, int mode = usual) { return HIPIFY_IN_MODE(prefix##name, value); }

HIPIFY_ARITHMETIC(dadd)
HIPIFY_ARITHMETIC(dmul)
HIPIFY_ARITHMETIC(dsub)
HIPIFY_CONVERSION(int, double2int, double, hipify_, 1)
HIPIFY_CONVERSION(unsigned, double2uint, double, hipify_, 1)
HIPIFY_CONVERSION(long long, double2ll, double, hipify_, 1)
HIPIFY_CONVERSION(unsigned long long, double2ull, double, hipify_, 1)
HIPIFY_CONVERSION(double, ll2double, long long, __, 0)
HIPIFY_CONVERSION(double, ull2double, unsigned long long, __, 0)

// These are exact in every mode.
HIPIFY_OLDER double float2double(float value, int = 0) { return value; }
HIPIFY_OLDER double int2double(int value, int = 0) { return value; }
HIPIFY_OLDER double uint2double(unsigned value, int = 0) { return value; }

#undef HIPIFY_CONVERSION
#undef HIPIFY_ARITHMETIC
#undef HIPIFY_IN_MODE
#undef HIPIFY_OLDER
#endif

#endif
