// PTX's arithmetic with a carry flag, which each function takes as its last argument.
#ifndef HIPIFY_PTX_CARRY_H
#define HIPIFY_PTX_CARRY_H

#include "integer.h"

#if defined(__HIP__)
namespace hipify_ptx {

// The flag of a chain that goes on in a later asm statement, perhaps in another function. It takes a byte of
// shared memory for each thread, which the optimiser removes where it sees the whole chain, as it is static.
static HIPIFY_INTRINSIC reg<bool>& thread_carry() {
  __shared__ reg<bool> of_thread[1024];
  return of_thread[(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x];
}

template <class T> HIPIFY_INTRINSIC reg<T> addc_cc(reg<T> a, reg<T> b, reg<bool>& carry) {
  detail::num::Word<T> x = a, y = b, sum;
  const bool first = __builtin_add_overflow(x, y, &sum);
  const bool second = __builtin_add_overflow(sum, decltype(sum)(carry.value), &sum);
  carry = first | second;
  return sum;
}
template <class T> HIPIFY_INTRINSIC reg<T> add_cc(reg<T> a, reg<T> b, reg<bool>& carry) {
  return addc_cc<T>(a, b, carry = false);
}
template <class T> HIPIFY_INTRINSIC reg<T> addc(reg<T> a, reg<T> b, reg<bool> carry) { return addc_cc<T>(a, b, carry); }

// NVIDIA's GPUs subtract by adding the complement, so the flag is set where nothing was borrowed.
// That shows only in a chain that mixes sums and differences.
template <class T> HIPIFY_INTRINSIC reg<T> subc_cc(reg<T> a, reg<T> b, reg<bool>& carry) {
  return addc_cc<T>(a, ~b.value, carry);
}
template <class T> HIPIFY_INTRINSIC reg<T> sub_cc(reg<T> a, reg<T> b, reg<bool>& carry) {
  return subc_cc<T>(a, b, carry = true);
}
template <class T> HIPIFY_INTRINSIC reg<T> subc(reg<T> a, reg<T> b, reg<bool> carry) { return subc_cc<T>(a, b, carry); }

// A chain wants both halves of each product. The assumption keeps the whole product in use, so that the optimiser
// leaves one multiplication for the two.
template <class T> HIPIFY_INTRINSIC reg<T> low_half(reg<T> a, reg<T> b) {
  if constexpr (detail::is<T, uint32_t>) {
    const uint64_t whole = uint64_t(a.value) * b.value;
    __builtin_assume(whole >> 32 <= a.value);
    return whole;
  } else {
    return mul_lo<T>(a, b);
  }
}

#define HIPIFY_PTX_MULTIPLY_ADD(name, multiply, sum)                                                  \
  template <class T> HIPIFY_INTRINSIC reg<T> name(reg<T> a, reg<T> b, reg<T> c, reg<bool>& carry) { \
    return sum<T>(multiply<T>(a, b), c, carry);                                                       \
  }
HIPIFY_PTX_MULTIPLY_ADD(mad_lo_cc, low_half, add_cc)
HIPIFY_PTX_MULTIPLY_ADD(mad_hi_cc, mul_hi, add_cc)
HIPIFY_PTX_MULTIPLY_ADD(madc_lo, low_half, addc)
HIPIFY_PTX_MULTIPLY_ADD(madc_hi, mul_hi, addc)
HIPIFY_PTX_MULTIPLY_ADD(madc_lo_cc, low_half, addc_cc)
HIPIFY_PTX_MULTIPLY_ADD(madc_hi_cc, mul_hi, addc_cc)
#undef HIPIFY_PTX_MULTIPLY_ADD

}  // namespace hipify_ptx
#endif

#endif
