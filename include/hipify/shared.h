// Room for a __shared__ variable whose type has a constructor. CUDA doesn't run it, and clang refuses the variable.
#ifndef HIPIFY_SHARED_H
#define HIPIFY_SHARED_H

#if defined(__HIP__)
template <class T> struct hipify_shared {
  alignas(T) unsigned char bytes[sizeof(T)];
  __attribute__((device)) T& get() { return *reinterpret_cast<T*>(bytes); }
};

// Something for `decltype` to look at, which has the type that the variable was declared with.
template <class T> struct hipify_declared {
  static T value;
};
#endif

#endif
