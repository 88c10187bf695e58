// Shifts by up to the whole width, which on NVIDIA's GPUs shift every bit out. AMD's take the count modulo the width.
#ifndef HIPIFY_DEVICE_SHIFTS_H
#define HIPIFY_DEVICE_SHIFTS_H

#include "common.h"

#if defined(__HIP__)
// Two halves of the count are each within the width.
template <class T> HIPIFY_PORTABLE constexpr auto hipify_shift_left(T value, unsigned count) -> decltype(value << count) {
  return value << count / 2 << (count - count / 2);
}

template <class T> HIPIFY_PORTABLE constexpr auto hipify_shift_right(T value, unsigned count) -> decltype(value >> count) {
  return value >> count / 2 >> (count - count / 2);
}
#endif

#endif
