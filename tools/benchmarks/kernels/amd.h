// What the ports by hand share: the wavefront's width, its sums by data-parallel moves, and the matrix instructions.
#pragma once
#include <hip/hip_runtime.h>

template <class T, int Count> using Vector = T __attribute__((ext_vector_type(Count)));
using Bytes16 = Vector<int, 4>;

#if defined(__GFX9__)
constexpr int WAVE = 64;
#else
constexpr int WAVE = 32;
#endif

template <int Control, int Rows = 15, class T> __device__ __forceinline__ T moved(T value) {
  return __builtin_bit_cast(T, __builtin_amdgcn_update_dpp(0, __builtin_bit_cast(int, value), Control, Rows, 15, Rows == 15));
}

// The value of the lane 16 away.
template <class T> __device__ __forceinline__ T from_other_row(T value) {
  const int word = __builtin_bit_cast(int, value);
#if defined(__GFX9__)
  return __builtin_bit_cast(T, __builtin_amdgcn_ds_swizzle(word, 0x401f));
#else
  return __builtin_bit_cast(T, __builtin_amdgcn_permlanex16(word, word, 0x76543210, 0xfedcba98, true, false));
#endif
}

// Combines the values of 32 lanes, for each of them.
template <class T, class Op> __device__ __forceinline__ T over_32(T value, Op op) {
  value = op(value, moved<0xb1>(value));
  value = op(value, moved<0x4e>(value));
  value = op(value, moved<0x141>(value));
  value = op(value, moved<0x140>(value));
  return op(value, from_other_row(value));
}
template <class T> __device__ __forceinline__ T sum_of_32(T value) {
  return over_32(value, [](T a, T b) { return a + b; });
}

// The lanes that share 64 bytes of a row, and the sums that a lane holds of a 16 by 16 product.
#if defined(__GFX9__)
constexpr int PARTS = 4;
#elif defined(__GFX12__)
constexpr int PARTS = 2;
#else
constexpr int PARTS = 1;
#endif
constexpr int SUMS = 256 / WAVE;

__device__ __forceinline__ int row_of(int sum) {
  const int group = threadIdx.x % WAVE / 16;
  return PARTS == 1 ? 2 * sum + group : SUMS * group + sum;
}

// A lane's part of 64 bytes of each of 16 rows.
struct Operand {
  Bytes16 pieces[4 / PARTS];
};
__device__ __forceinline__ Operand operand_at(const void* tile, int stride) {
  return *(const Operand*)((const char*)tile + threadIdx.x % 16 * stride + threadIdx.x / 16 % PARTS * (64 / PARTS));
}

template <class T> struct Steps {
  T at[sizeof(Operand) / sizeof(T)];
};
#define EACH_STEP(Type, product)                                                                    \
  const auto as = __builtin_bit_cast(Steps<Type>, left), bs = __builtin_bit_cast(Steps<Type>, right); \
  _Pragma("unroll") for (unsigned i = 0; i < sizeof(Operand) / sizeof(Type); ++i) {                 \
    const Type a = as.at[i], b = bs.at[i];                                                          \
    c = product;                                                                                    \
  }

__device__ __forceinline__ void multiply(Vector<float, SUMS>& c, Operand left, Operand right) {
  using Halves = Vector<_Float16, 16 / PARTS>;
#if defined(__GFX9__)
  EACH_STEP(Halves, __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0))
#elif defined(__GFX12__)
  EACH_STEP(Halves, __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(a, b, c))
#elif defined(__GFX11__)
  EACH_STEP(Halves, __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a, b, c))
#endif
}

__device__ __forceinline__ void multiply(Vector<int, SUMS>& c, Operand left, Operand right) {
#if defined(__gfx90a__)
  EACH_STEP(int, __builtin_amdgcn_mfma_i32_16x16x16i8(a, b, c, 0, 0, 0))
#elif defined(__GFX9__)
  EACH_STEP(long, __builtin_amdgcn_mfma_i32_16x16x32_i8(a, b, c, 0, 0, 0))
#elif defined(__GFX12__)
  using Bytes8 = Vector<int, 2>;
  EACH_STEP(Bytes8, __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12(true, a, true, b, c, false))
#elif defined(__GFX11__)
  EACH_STEP(Bytes16, __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(true, a, true, b, c, false))
#endif
}
