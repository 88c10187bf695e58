// Comparisons of half and bfloat16. HIP lacks the masks, and mixes up the ordered and unordered forms.
#ifndef HIPIFY_DEVICE_HALF_COMPARE_H
#define HIPIFY_DEVICE_HALF_COMPARE_H

#include "half_overloads.h"

#if defined(__HIP__)
// Defines the forms on pairs of a test on the floats `x` and `y`: lanes of 1 or 0, a mask, and 'both'.
#define HIPIFY_PAIR_TEST(Pair, one, name, ...) \
  HIPIFY_FOR(Pair) HIPIFY_PORTABLE unsigned hipify_h##name##2_mask(HIPIFY_OPERAND a, HIPIFY_OPERAND b) { \
    const auto test = [](float x, float y) { return __VA_ARGS__; }; \
    return (test(__low2float(a), __low2float(b)) ? 0xffff : 0) | \
           (test(__high2float(a), __high2float(b)) ? 0xffff0000 : 0); \
  } \
  HIPIFY_FOR(Pair) HIPIFY_PORTABLE T hipify_h##name##2(HIPIFY_OPERAND a, HIPIFY_OPERAND b) { \
    return hipify::detail::num::bit_cast<T>(hipify_h##name##2_mask(a, b) & one * 0x10001u); \
  } \
  HIPIFY_FOR(Pair) HIPIFY_PORTABLE bool hipify_hb##name##2(HIPIFY_OPERAND a, HIPIFY_OPERAND b) { \
    return hipify_h##name##2_mask(a, b) == ~0u; \
  }

// The unordered form of a test is the negation of the opposite ordered one.
#define HIPIFY_PAIR_TESTS(Pair, one, name, opposite, ...) \
  HIPIFY_PAIR_TEST(Pair, one, name, __VA_ARGS__) \
  HIPIFY_PAIR_TEST(Pair, one, opposite##u, !(__VA_ARGS__))

#define HIPIFY_COMPARISONS(Single, Pair, widen, one) \
  HIPIFY_PAIR_TESTS(Pair, one, eq, ne, x == y) \
  HIPIFY_PAIR_TESTS(Pair, one, ne, eq, x < y || x > y) \
  HIPIFY_PAIR_TESTS(Pair, one, lt, ge, x < y) \
  HIPIFY_PAIR_TESTS(Pair, one, le, gt, x <= y) \
  HIPIFY_PAIR_TESTS(Pair, one, gt, le, x > y) \
  HIPIFY_PAIR_TESTS(Pair, one, ge, lt, x >= y) \
  HIPIFY_FOR(Single) HIPIFY_PORTABLE bool hipify_hne(HIPIFY_OPERAND a, HIPIFY_OPERAND b) { return !__hequ(a, b); } \
  HIPIFY_FOR(Pair) HIPIFY_PORTABLE T hipify_hisnan2(HIPIFY_OPERAND a) { return hipify_hneu2(a, a); } \
  HIPIFY_FOR(Single) HIPIFY_PORTABLE int hipify_hisinf(HIPIFY_OPERAND a) { return __hisinf(a) ? (widen(a) < 0 ? -1 : 1) : 0; }

HIPIFY_COMPARISONS(__half, __half2, __half2float, 0x3c00)
HIPIFY_COMPARISONS(__hip_bfloat16, __hip_bfloat162, __bfloat162float, 0x3f80)
#endif

#endif
