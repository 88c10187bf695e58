// Whole loops of shuffles, by data-parallel moves. Each function returns a constant: whether it took the loop's place.
#ifndef HIPIFY_SHUFFLE_LOOPS_H
#define HIPIFY_SHUFFLE_LOOPS_H

#include "warp.h"

#if defined(__HIP__)
namespace hipify {
namespace detail {

template <class Distance, class Word, class Lane>
__device__ __forceinline__ bool scan_words(Word& value, Lane lane, int end, int width) {
  if (!__builtin_constant_p(end) || !__builtin_constant_p(width)) return false;
  if ((width != 16 && width != 32) || end <= width / 2 || end > width) return false;
  const Word own = value;
  value = Word(width == 16 ? running_sum<16>(unsigned(own)) : running_sum<32>(unsigned(own)));
  if (__builtin_expect(wavefront_ballot(+lane != decltype(+lane)(wavefront_lane() % unsigned(width))) != 0, false)) {
    value = own;
#pragma nounroll
    for (int distance = 1; distance < end; distance *= 2) {
      const Word earlier = shuffle_up(value, unsigned(distance), width);
      if (lane >= Distance(distance)) value = Word(unsigned(value) + unsigned(earlier));
    }
  }
  return true;
}

}  // namespace detail
}  // namespace hipify

// Adds the value of the lane 1, 2, 4, … earlier, for each such distance that is below `end` and at most `lane`.
// The moves add in another order, so this is only for integers.
template <class Distance, class T, class Lane>
__device__ __forceinline__ bool hipify_scan_warp(T&, const Lane&, int, int = HIPIFY_WARP_SIZE) {
  return false;
}
#define HIPIFY_DEFINE_SCAN(Word)                                                                                 \
  template <class Distance, class Lane>                                                                          \
  __device__ __forceinline__ bool hipify_scan_warp(Word& value, const Lane& lane, int end, int width = HIPIFY_WARP_SIZE) { \
    return hipify::detail::scan_words<Distance>(value, lane + 0, end, width);                                    \
  }
HIPIFY_DEFINE_SCAN(int)
HIPIFY_DEFINE_SCAN(unsigned)
#undef HIPIFY_DEFINE_SCAN

// What a shuffle of such a variable gives.
template <class Declared>
using hipify_shuffled = hipify::detail::promoted<typename std::remove_cv<typename std::remove_reference<Declared>::type>::type>;

// Calls `combine` with the value of the lane `first`, first / 2, … 1 later. Only the lanes with `is_read` need a result.
// The first lane of a segment depends on no value that crosses a row of 16 after the first step.
template <class Declared, class T, class Condition, class Combine>
__device__ __forceinline__ bool hipify_reduce_to_first(T& value, const Condition& is_read, Combine combine, int first,
                                                       int width = HIPIFY_WARP_SIZE) {
  namespace detail = hipify::detail;
  using Shuffled = hipify_shuffled<T>;
  // Other code could read the value through what a reference refers to.
  if (__is_reference(Declared) || !__builtin_constant_p(first) || !__builtin_constant_p(width)) return false;
  if (!detail::is_one_lane_bit(unsigned(first)) || first >= width || width & (width - 1)) return false;
  const Shuffled own = value;
#pragma unroll
  for (unsigned distance = 16; distance; distance /= 2) {
    const auto move = [distance](int word) {
      return distance == 16 ? detail::from_across<16>(word) : detail::from_along_row<true>(word, distance);
    };
    if (distance <= unsigned(first)) combine(detail::move_words<Shuffled>(value, move));
  }
  const bool is_first = (detail::wavefront_lane() & detail::last_lane & unsigned(width - 1)) == 0;
  if (__builtin_expect(detail::wavefront_ballot(bool(is_read) && !is_first) != 0, false)) {
    const Shuffled of_first = value;
    value = T(own);
#pragma nounroll
    for (unsigned distance = unsigned(first); distance; distance /= 2)
      combine(detail::shuffle_down<Shuffled>(value, distance, width));
    // Using the first result here too keeps its last step in one instruction with the move.
    if (is_first) value = T(of_first);
  }
  return true;
}
#endif

#endif
