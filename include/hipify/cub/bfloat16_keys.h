// Lets rocPRIM sort by the bfloat16 type that CUDA's becomes. It knows only ROCm's other one.
#ifndef HIPIFY_CUB_BFLOAT16_KEYS_H
#define HIPIFY_CUB_BFLOAT16_KEYS_H

#include "../device/bf16.h"

#if defined(__HIP__) && HIP_VERSION >= 60400000 && HIP_VERSION < 70300000
#include <rocprim/type_traits.hpp>
#if HIP_VERSION_MAJOR < 7
#include <rocprim/thread/radix_key_codec.hpp>
#endif

template <> struct rocprim::traits::define<__hip_bfloat16> : rocprim::traits::define<rocprim::bfloat16> {};

#if HIP_VERSION_MAJOR < 7
template <>
struct rocprim::detail::radix_key_codec_base<__hip_bfloat16>
    : rocprim::detail::radix_key_codec_floating<__hip_bfloat16, unsigned short> {};
#endif
#endif

#endif
