// Makes clang accept what is not strictly C++17, but that nvcc at most warns about.
#ifndef HIPIFY_LENIENT_H
#define HIPIFY_LENIENT_H

#if defined(__clang__) && defined(__cplusplus)
#pragma clang diagnostic ignored "-Waddress-of-temporary"
#pragma clang diagnostic ignored "-Wc++11-narrowing"
#pragma clang diagnostic ignored "-Wextra-qualification"
#pragma clang diagnostic ignored "-Winvalid-constexpr"
#pragma clang diagnostic ignored "-Wregister"
#pragma clang diagnostic ignored "-Wreserved-user-defined-literal"
#if __has_warning("-Wmissing-template-arg-list-after-template-kw")
#pragma clang diagnostic ignored "-Wmissing-template-arg-list-after-template-kw"
#endif
#if __has_warning("-Wenum-constexpr-conversion")
#pragma clang diagnostic ignored "-Wenum-constexpr-conversion"
#endif
// From clang 21 on, `a < b < c` is an error of this group.
#if __clang_major__ >= 21
#pragma clang diagnostic ignored "-Wparentheses"
#endif
#endif

#endif
