// Lets device code call the standard library's checked functions, such as std::array::at and std::optional::value.
// A check that fails there ends the kernel.
#ifndef HIPIFY_THROWS_H
#define HIPIFY_THROWS_H

#if defined(__HIP__) && defined(__GLIBCXX__)
extern "C++" {
namespace std {

// libstdc++ throws through these, and its headers must find them when they are read.
#define HIPIFY_THROWS(name) \
  template <class... Details> [[noreturn]] __attribute__((device)) inline void name(Details...) { __builtin_trap(); }
HIPIFY_THROWS(__throw_bad_optional_access)
HIPIFY_THROWS(__throw_bad_variant_access)
HIPIFY_THROWS(__throw_out_of_range_fmt)
#undef HIPIFY_THROWS

}  // namespace std
}
#endif

#endif
