// What the asynchronous copies do. A copy is complete when its call returns, unless the caller holds its data.
#ifndef HIPIFY_LIBCUDACXX_COPY_H
#define HIPIFY_LIBCUDACXX_COPY_H

#if defined(__cplusplus)
#include "../device/address.h"
#include "../held_copies.h"
#include "base.h"

namespace hipify_cuda {

// A size, with the promise that it and both addresses are multiples of the alignment.
template <std::size_t Alignment> struct aligned_size_t {
  static constexpr std::size_t align = Alignment;
  std::size_t value;
  constexpr explicit aligned_size_t(std::size_t size) : value(size) {}
  constexpr operator std::size_t() const { return value; }
};

enum class async_contract_fulfillment { none, async };

}  // namespace hipify_cuda

namespace hipify::detail::copies {

struct single_thread {
  constexpr size_t thread_rank() const { return 0; }
  constexpr size_t size() const { return 1; }
};

template <class Size> constexpr size_t promised = 1;
template <size_t Alignment> constexpr size_t promised<::hipify_cuda::aligned_size_t<Alignment>> = Alignment;

template <size_t Width, class Group>
HIPIFY_BOTH_SIDES inline void in_pieces(const Group& group, void* to, const void* from, size_t bytes) {
  for (size_t at = group.thread_rank() * Width; at < bytes; at += group.size() * Width)
    __builtin_memcpy(__builtin_assume_aligned(static_cast<char*>(to) + at, Width),
                     __builtin_assume_aligned(static_cast<const char*>(from) + at, Width), Width);
}

// Each thread of a group copies its share, in the widest pieces that the addresses and the size allow.
template <class Group, class Size>
HIPIFY_BOTH_SIDES inline void copy(const Group& group, void* to, const void* from, Size size) {
  const size_t bytes = size;
  if constexpr (promised<Size> >= 4) {
    in_pieces<(promised<Size> < 16 ? promised<Size> : 16)>(group, to, from, bytes);
  } else {
    const size_t low_bits = uintptr_t(to) | uintptr_t(from) | bytes;
    if (low_bits % 16 == 0) in_pieces<16>(group, to, from, bytes);
    else if (low_bits % 4 == 0) in_pieces<4>(group, to, from, bytes);
    else in_pieces<1>(group, to, from, bytes);
  }
}

template <size_t Width> HIPIFY_COPY_STEP void one_piece(copy_target put, void* to, const void* from) {
  struct alignas(Width) {
    unsigned words[Width / 4];
  } piece;
  __builtin_memcpy(&piece, from, Width);
  put(to, piece);
}

// A copy of 4, 8 or 16 bytes to shared memory, whose load may stay in flight until the thread waits.
HIPIFY_COPY_STEP void one_piece(copy_target put, void* to, const void* from, size_t bytes) {
  if (bytes == 16) one_piece<16>(put, to, from);
  else if (bytes == 8) one_piece<8>(put, to, from);
  else one_piece<4>(put, to, from);
}

// Any copy that only its own thread waits for.
template <class Size> HIPIFY_COPY_STEP void copy_alone(void* to, const void* from, Size size) {
#if defined(__HIP_DEVICE_COMPILE__)
  start_copy([&](copy_target put) __attribute__((always_inline)) {
    const size_t bytes = size;
    const bool is_piece = (bytes == 4 || bytes == 8 || bytes == 16) &&
                          (promised<Size> >= bytes || (hipify_cvta_generic_to_shared(to) & (bytes - 1)) == 0) &&
                          hipify_isShared(to);
    if (__builtin_constant_p(is_piece) && is_piece) one_piece(put, to, from, bytes);
    else copy(single_thread(), to, from, size);
  });
#else
  copy(single_thread(), to, from, size);
#endif
}

}  // namespace hipify::detail::copies

#endif
#endif
