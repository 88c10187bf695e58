// Says in standard C++ what nvcc lets code say in other ways.
#ifndef HIPIFY_DIALECT_H
#define HIPIFY_DIALECT_H

#if defined(__cplusplus)
extern "C++" {
#include <type_traits>

// The class of an object, a reference or a pointer.
template <class T> struct hipify_pointee { using type = T; };
template <class T> struct hipify_pointee<T*> { using type = T; };
template <class T>
using hipify_class =
    typename hipify_pointee<typename std::remove_cv<typename std::remove_reference<T>::type>::type>::type;

// A temporary, as a reference that a member may be bound to. clang lets device code call constexpr functions.
template <class T> constexpr T&& hipify_temporary(T&& value) { return static_cast<T&&>(value); }

// Gives an array of run-time length its first elements, and makes the others zero.
template <class T, class... Values> inline void hipify_initialize(__SIZE_TYPE__ bytes, T* array, Values... values) {
  const T first[] = {T(values)..., T()};
  for (__SIZE_TYPE__ at = 0; at < bytes / sizeof(T); ++at)
    array[at] = first[at < sizeof...(Values) ? at : sizeof...(Values)];
}
}
#endif

#endif
