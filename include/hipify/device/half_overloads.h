// How the functions on half and bfloat16 are declared. Each is a template for one type, so it costs no compile time
// until it is called, and code that uses only half never reads HIP's large header for bfloat16.
#ifndef HIPIFY_DEVICE_HALF_OVERLOADS_H
#define HIPIFY_DEVICE_HALF_OVERLOADS_H

#include "fp16.h"

#if defined(__HIP__)
struct __hip_bfloat16;
struct __hip_bfloat162;

#define HIPIFY_FOR(Type) template <class T = Type, hipify::detail::num::IfOneOf<T, Type> = 0>
// Nothing is deduced from it, so an argument converts as it would for a plain function.
#define HIPIFY_OPERAND hipify::detail::num::Given<T>
#endif

#endif
