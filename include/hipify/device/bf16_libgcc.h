// The conversions to bfloat16 that clang's host code calls. libgcc has them only since gcc 13.
#ifndef HIPIFY_DEVICE_BF16_LIBGCC_H
#define HIPIFY_DEVICE_BF16_LIBGCC_H

#if defined(__HIP__) && !defined(__HIP_DEVICE_COMPILE__) && !defined(__HIPCC_RTC__) && defined(__x86_64__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wreserved-identifier"

extern "C" __attribute__((used, visibility("hidden"))) inline __bf16 __truncsfbf2(float value) {
  const unsigned wide = __builtin_bit_cast(unsigned, value);
  const bool is_nan = (wide & 0x7fffffff) > 0x7f800000;
  const unsigned rounded = is_nan ? wide | 0x400000 : wide + 0x7fff + (wide >> 16 & 1);
  return __builtin_bit_cast(__bf16, static_cast<unsigned short>(rounded >> 16));
}

// An inexact step to float ends on an odd number, so that the second rounding can't meet a false tie.
extern "C" __attribute__((used, visibility("hidden"))) inline __bf16 __truncdfbf2(double value) {
  const double near = static_cast<double>(static_cast<float>(value));
  unsigned bits = __builtin_bit_cast(unsigned, static_cast<float>(value));
  if (near < value || near > value) bits = (bits - (__builtin_fabs(near) > __builtin_fabs(value) ? 1u : 0u)) | 1u;
  return __truncsfbf2(__builtin_bit_cast(float, bits));
}

#pragma clang diagnostic pop
#endif

#endif
