// Finds the members of cuda::std that our headers lack in AMD's libhipcxx, where that is installed.
// Ours are found first. NVIDIA's libcu++ has no folder hip/, so it is never taken for libhipcxx.
#ifndef HIPIFY_LIBCUDACXX_AMD_H
#define HIPIFY_LIBCUDACXX_AMD_H

#include "std.h"

#if defined(__cplusplus) && __has_include(<hip/std/version>)
// An include of one of these in the program becomes one of ours, which has only part of it.
#include <hip/std/functional>
#include <hip/std/iterator>
#include <hip/std/tuple>
#include <hip/std/type_traits>
#include <hip/std/utility>
#if __has_include(<hip/std/numeric>)
#include <hip/std/numeric>
#endif
#if __has_include(<hip/std/variant>)
#include <hip/std/variant>
#endif

namespace hipify_cuda::std {
using namespace ::cuda::std;
// Ours would hide the one for a variant.
using ::cuda::std::get;
}  // namespace hipify_cuda::std
#endif

#endif
