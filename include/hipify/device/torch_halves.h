// PyTorch's own __ldg for its half type, which its headers leave out on ROCm.
#ifndef HIPIFY_DEVICE_TORCH_HALVES_H
#define HIPIFY_DEVICE_TORCH_HALVES_H

#include "cache.h"

#if defined(__HIP__)
namespace c10 {
struct BFloat16;
struct Half;
}  // namespace c10

// A template, so that PyTorch's or a project's own function wins.
template <int = 0, class T, hipify::detail::num::IfOneOf<T, c10::Half, c10::BFloat16> = 0>
HIPIFY_INTRINSIC T __ldg(const T* address) {
  return *address;
}
#endif

#endif
