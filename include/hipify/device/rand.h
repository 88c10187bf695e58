// hipRAND's device API, with states that are plain structures as cuRAND's are.
//
// rocRAND's default constructors seed the state, so it could be no `__device__` or `__shared__` variable.
#ifndef HIPIFY_DEVICE_RAND_H
#define HIPIFY_DEVICE_RAND_H

#include "../toolkit.h"

#if defined(__cplusplus)
namespace hipify {
namespace detail {
struct DefaultSeed {};
}  // namespace detail
}  // namespace hipify

#define HIPIFY_TENTH(a, b, c, d, e, f, g, h, i, tenth, ...) tenth
// Makes `engine()` trivial, and gives what follows it to a constructor that nothing calls.
#define HIPIFY_ENGINE(engine, ...) \
  HIPIFY_TENTH(__VA_ARGS__, HIPIFY_SEEDED, HIPIFY_SEEDED, HIPIFY_SEEDED, HIPIFY_SEEDED, HIPIFY_SEEDED, HIPIFY_SEEDED, \
               HIPIFY_SEEDED, HIPIFY_SEEDED, HIPIFY_UNSEEDED, )(engine, __VA_ARGS__)
#define HIPIFY_SEEDED(engine, ...) engine(__VA_ARGS__)
#define HIPIFY_UNSEEDED(engine, ...) \
  engine() = default; \
  __host__ __device__ explicit engine(hipify::detail::DefaultSeed)

// Only in the releases whose classes are known.
#if HIP_VERSION >= 60400000 && HIP_VERSION < 70300000
#define xorwow_engine(...) HIPIFY_ENGINE(xorwow_engine, __VA_ARGS__)
#define philox4x32_10_engine(...) HIPIFY_ENGINE(philox4x32_10_engine, __VA_ARGS__)
#define mrg32k3a_engine(...) HIPIFY_ENGINE(mrg32k3a_engine, __VA_ARGS__)
#endif
#if !defined(__HIP__) && HIP_VERSION_MAJOR < 7
// On AMD these read a vector's member `data`, which only the HIP compiler can supply. Their other branch reads the same.
#include <hip/hip_runtime.h>
#include <rocrand/rocrand_common.h>
#pragma push_macro("__HIP_PLATFORM_AMD__")
#undef __HIP_PLATFORM_AMD__
#include <rocrand/rocrand_philox4x32_10.h>
#include <rocrand/rocrand_threefry2_impl.h>
#include <rocrand/rocrand_threefry4_impl.h>
#pragma pop_macro("__HIP_PLATFORM_AMD__")
#endif
#include <hiprand/hiprand_kernel.h>
#undef xorwow_engine
#undef philox4x32_10_engine
#undef mrg32k3a_engine

#undef HIPIFY_UNSEEDED
#undef HIPIFY_SEEDED
#undef HIPIFY_ENGINE
#undef HIPIFY_TENTH
#endif

#endif
