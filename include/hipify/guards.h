// What stands in for the macros that nvcc defines. HIP's headers read the originals, so those stay undefined.
#ifndef HIPIFY_GUARDS_H
#define HIPIFY_GUARDS_H

#include "config.h"

// __CUDA_ARCH__, which has a value in the device pass alone.
#if defined(__HIP_DEVICE_COMPILE__)
#define HIPIFY_CUDA_ARCH HIPIFY_TARGET_ARCH
#else
// clang checks device code in the host pass too, and a macro may put this name into it.
enum { HIPIFY_CUDA_ARCH };
#endif

#if defined(__HIP__)
// __CUDA_ARCH_LIST__, which has one in both passes.
#define HIPIFY_ARCH HIPIFY_TARGET_ARCH

#define HIPIFY_CUDACC_VER_MAJOR (HIPIFY_CUDA_VERSION / 1000)
#define HIPIFY_CUDACC_VER_MINOR (HIPIFY_CUDA_VERSION % 1000 / 10)
#define HIPIFY_CUDACC_VER_BUILD 0

// Marks a function that is the host's in one pass and the device's in the other. clang checks both sides' calls.
#define HIPIFY_HOST_DEVICE __attribute__((host, device))
// __device__, in a header that a host compiler may read too.
#define HIPIFY_DEVICE __attribute__((device))
#else
#define HIPIFY_HOST_DEVICE
#define HIPIFY_DEVICE
#endif

// Keeps the device pass from compiling a function for both sides until device code calls it.
#if defined(__HIP_DEVICE_COMPILE__)
#define HIPIFY_DEVICE_INLINE inline
#else
#define HIPIFY_DEVICE_INLINE
#endif
// The same, unless another file's device code may call it.
#if defined(__CLANG_RDC__)
#define HIPIFY_UNLINKED_INLINE
#else
#define HIPIFY_UNLINKED_INLINE HIPIFY_DEVICE_INLINE
#endif

// __clang__, in a test that tells nvcc from clang.
#if defined(__clang__) && !defined(__HIP__)
#define HIPIFY_HOST_CLANG 1
#endif

// A project's own switch for its AMD port, with --amd-port on.
#define HIPIFY_AMD_PORT 1

#endif
