// A pointer as the number that nvcc takes it for. Any other value stays as it is.
#ifndef HIPIFY_POINTER_NUMBERS_H
#define HIPIFY_POINTER_NUMBERS_H

#if defined(__cplusplus)
#ifdef __HIP__
#define HIPIFY_EITHER_SIDE __attribute__((host, device, always_inline)) inline
#else
#define HIPIFY_EITHER_SIDE inline
#endif

extern "C++" {
template <class T> HIPIFY_EITHER_SIDE __UINTPTR_TYPE__ hipify_as_number(T* pointer) { return (__UINTPTR_TYPE__)pointer; }
template <class T> HIPIFY_EITHER_SIDE constexpr T hipify_as_number(T other) { return other; }
}
#undef HIPIFY_EITHER_SIDE
#else
#define hipify_as_number(pointer) ((__UINTPTR_TYPE__)(pointer))
#endif

#endif
