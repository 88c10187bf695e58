// CUDA's <mma.h>: matrix products that a warp computes together.
#ifndef HIPIFY_WMMA_H
#define HIPIFY_WMMA_H

#if defined(__HIP__)
#include "device/bf16.h"
#include "device/fp16.h"

namespace hipify_nvcuda::wmma {

namespace precision {
struct tf32;
}

// Rounds to 10 bits of fraction, ties away from zero.
__device__ __forceinline__ float __float_to_tf32(float value) {
  const unsigned bits = __builtin_bit_cast(unsigned, value);
  const bool finite = (bits & 0x7f800000) != 0x7f800000;
  return __builtin_bit_cast(float, (finite ? bits + 0x1000 : bits) & 0xffffe000);
}

}  // namespace hipify_nvcuda::wmma

// Matrix code often has macros of these names.
#pragma push_macro("M")
#pragma push_macro("N")
#pragma push_macro("K")
#undef M
#undef N
#undef K

// One of these two is empty.
#include "wmma/native.h"
#include "wmma/operations.h"

#include "wmma/seen.h"

#pragma pop_macro("M")
#pragma pop_macro("N")
#pragma pop_macro("K")

#endif
#endif
