// Shuffles that fit a mask of 64 bits exactly, for a project that has overloads of its own with such a mask.
// Without them, a call with a type that converts to the project's would be ambiguous.
#ifndef HIPIFY_WIDE_MASKS_H
#define HIPIFY_WIDE_MASKS_H

#include "device/common.h"
#include "warp.h"

#if defined(__HIP__)
#define HIPIFY_WIDE_SHUFFLE(name, Selector) \
  template <class T, class Mask, hipify::detail::num::IfOneOf<Mask, unsigned long, unsigned long long> = 0> \
  HIPIFY_INTRINSIC hipify::detail::promoted<T> name##_sync(Mask, HIPIFY_MAYBE_UNSET T value, Selector selector, \
                                                           int width = HIPIFY_WARP_SIZE) { \
    return name(value, selector, width); \
  }
HIPIFY_WIDE_SHUFFLE(hipify_shfl, int)
HIPIFY_WIDE_SHUFFLE(hipify_shfl_up, unsigned)
HIPIFY_WIDE_SHUFFLE(hipify_shfl_down, unsigned)
HIPIFY_WIDE_SHUFFLE(hipify_shfl_xor, int)
#undef HIPIFY_WIDE_SHUFFLE
#endif

#endif
