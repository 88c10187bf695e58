// Shifts by up to the whole width, which on NVIDIA's GPUs shift every bit out. AMD's take the count modulo the width.
#ifndef HIPIFY_DEVICE_SHIFTS_H
#define HIPIFY_DEVICE_SHIFTS_H

#include "common.h"

#if defined(__HIP__)
namespace hipify {
namespace detail {
namespace num {

// Two halves of the count are each within the width.
template <class T> HIPIFY_PORTABLE constexpr auto shift_left(T value, unsigned count) -> decltype(value << count) {
  return value << count / 2 << (count - count / 2);
}

#if defined(__HIP_DEVICE_COMPILE__)
// A count that is never 0 needs one instruction, which shifts a pair of words.
HIPIFY_PORTABLE constexpr unsigned shift_left(unsigned value, unsigned count) {
  return !__builtin_is_constant_evaluated() && __builtin_constant_p(count - 1 < 32) && count - 1 < 32
             ? __builtin_amdgcn_alignbit(value, 0, -count)
             : shift_left<unsigned>(value, count);
}
#endif

}  // namespace num
}  // namespace detail
}  // namespace hipify

template <class T> HIPIFY_PORTABLE constexpr auto hipify_shift_left(T value, unsigned count) -> decltype(value << count) {
  return hipify::detail::num::shift_left(value, count);
}

template <class T> HIPIFY_PORTABLE constexpr auto hipify_shift_right(T value, unsigned count) -> decltype(value >> count) {
  return value >> count / 2 >> (count - count / 2);
}
#endif

#endif
