// Lets a void* be stepped in bytes, as nvcc and gcc do. clang refuses that in C++.
#ifndef HIPIFY_VOID_POINTERS_H
#define HIPIFY_VOID_POINTERS_H

#if defined(__cplusplus) && defined(__clang__)
#include <stddef.h>

#include <type_traits>
#include <utility>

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

// Overloads see through `__restrict__`, which the standard traits don't.
template <class Target> HIPIFY_STEP std::is_void<Target> hipify_target_is_void(Target*) { return {}; }
template <class... Other> HIPIFY_STEP std::false_type hipify_target_is_void(const Other&...) { return {}; }
template <class T> using hipify_points_to_void = decltype(hipify_target_is_void(std::declval<T>()));

template <class T, typename std::enable_if<hipify_points_to_void<T>::value, int>::type = 0>
HIPIFY_STEP hipify_void_pointer<T> hipify_in_bytes(T&& pointer) {
  return {pointer};
}

template <class T, typename std::enable_if<!hipify_points_to_void<T>::value, int>::type = 0>
HIPIFY_STEP constexpr T&& hipify_in_bytes(T&& other) {
  return static_cast<T&&>(other);
}

// A number may be a bit-field, to which no plain reference binds.
template <class T> using hipify_is_number = std::is_arithmetic<typename std::decay<T>::type>;

template <class T, typename std::enable_if<hipify_is_number<T>::value, int>::type = 0>
HIPIFY_STEP constexpr T hipify_read_in_bytes(T number) {
  return number;
}

template <class T, typename std::enable_if<!hipify_is_number<T>::value, int>::type = 0>
HIPIFY_STEP constexpr auto hipify_read_in_bytes(T&& value) -> decltype(hipify_in_bytes(static_cast<T&&>(value))) {
  return hipify_in_bytes(static_cast<T&&>(value));
}
}
#undef HIPIFY_STEP

#define HIPIFY_IN_BYTES(...) hipify_in_bytes(__VA_ARGS__)
#define HIPIFY_READ_IN_BYTES(...) hipify_read_in_bytes(__VA_ARGS__)
#else
#define HIPIFY_IN_BYTES(...) (__VA_ARGS__)
#define HIPIFY_READ_IN_BYTES(...) (__VA_ARGS__)
#endif

#endif
