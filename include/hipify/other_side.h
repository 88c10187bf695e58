// Encloses what a function for one side holds of the other side's code, in the other side's pass. clang puts off
// its complaints about a lambda for both sides until that is compiled, and in such a pass these never are.
#ifndef HIPIFY_OTHER_SIDE_H
#define HIPIFY_OTHER_SIDE_H

#include "guards.h"

#if defined(__HIP__) && !defined(__HIP_DEVICE_COMPILE__) && __cplusplus >= 201402L
#define HIPIFY_DEVICE_BODY_BEGIN (void)[&](auto hipify_result) HIPIFY_HOST_DEVICE -> decltype(*hipify_result) {
#define HIPIFY_DEVICE_BODY_END }; __builtin_unreachable();
// For a function whose type is deduced.
#define HIPIFY_DEVICE_RESULT_BEGIN return [&]() HIPIFY_HOST_DEVICE -> decltype(auto) {
#define HIPIFY_DEVICE_RESULT_END }();
// For a template, whose body is then never instantiated.
#define HIPIFY_DEVICE_TEMPLATE_BEGIN \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc++17-extensions\"") \
  if constexpr (false) _Pragma("clang diagnostic pop") { HIPIFY_DEVICE_BODY_BEGIN
#define HIPIFY_DEVICE_TEMPLATE_END HIPIFY_DEVICE_BODY_END } __builtin_unreachable();
#else
#define HIPIFY_DEVICE_BODY_BEGIN
#define HIPIFY_DEVICE_BODY_END
#define HIPIFY_DEVICE_RESULT_BEGIN
#define HIPIFY_DEVICE_RESULT_END
#define HIPIFY_DEVICE_TEMPLATE_BEGIN
#define HIPIFY_DEVICE_TEMPLATE_END
#endif

#if defined(__HIP_DEVICE_COMPILE__)
// This lambda is no template, so the kernels that it launches are still instantiated.
#define HIPIFY_HOST_BODY_BEGIN(Result) (void)[&]() HIPIFY_HOST_DEVICE -> Result {
#define HIPIFY_HOST_BODY_END }; ::hipify_function_is_not_for_the_device();
// The same for one use of a macro.
#define HIPIFY_HOST_STATEMENT(...) [&]() HIPIFY_HOST_DEVICE { __VA_ARGS__; }()
#define HIPIFY_HOST_VALUE(...) ([&]() HIPIFY_HOST_DEVICE { return __VA_ARGS__; }())
extern "C++" {
struct hipify_any_result {
  template <class... Values> HIPIFY_HOST_DEVICE hipify_any_result(const Values&...) {}
};
// Were the function for the device after all, this call would fail to compile.
[[noreturn]] __attribute__((host)) void hipify_function_is_not_for_the_device();
}
#else
#define HIPIFY_HOST_BODY_BEGIN(Result)
#define HIPIFY_HOST_BODY_END
#define HIPIFY_HOST_STATEMENT(...) __VA_ARGS__
#define HIPIFY_HOST_VALUE(...) __VA_ARGS__
#endif

#endif
