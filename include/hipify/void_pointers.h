// Lets a void* be stepped in bytes, as nvcc and gcc do. clang refuses that in C++.
#ifndef HIPIFY_VOID_POINTERS_H
#define HIPIFY_VOID_POINTERS_H

#if defined(__cplusplus) && defined(__clang__)
#include <stddef.h>

#include <type_traits>

#ifdef __HIP__
#define HIPIFY_STEP __attribute__((host, device, always_inline)) inline
#else
#define HIPIFY_STEP inline
#endif

extern "C++" {
// Held is a pointer, or a reference to one.
template <class Held> struct hipify_void_pointer {
  typedef typename std::decay<Held>::type Pointer;
  Held pointer;

  HIPIFY_STEP Pointer operator+(ptrdiff_t bytes) const { return (Pointer)((char*)pointer + bytes); }
  HIPIFY_STEP Pointer operator-(ptrdiff_t bytes) const { return *this + -bytes; }
  HIPIFY_STEP Held operator+=(ptrdiff_t bytes) const { return pointer = *this + bytes; }
  HIPIFY_STEP Held operator-=(ptrdiff_t bytes) const { return *this += -bytes; }
};

template <class T>
using hipify_points_to_void = std::is_void<typename std::remove_pointer<typename std::decay<T>::type>::type>;

template <class T, typename std::enable_if<hipify_points_to_void<T>::value, int>::type = 0>
HIPIFY_STEP hipify_void_pointer<T> hipify_in_bytes(T&& pointer) {
  return {pointer};
}

template <class T, typename std::enable_if<!hipify_points_to_void<T>::value, int>::type = 0>
HIPIFY_STEP constexpr T&& hipify_in_bytes(T&& other) {
  return static_cast<T&&>(other);
}
}
#undef HIPIFY_STEP

#define HIPIFY_IN_BYTES(...) hipify_in_bytes(__VA_ARGS__)
#else
#define HIPIFY_IN_BYTES(...) (__VA_ARGS__)
#endif

#endif
