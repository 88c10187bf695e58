// GLM gives its functions to device code under nvcc, and before its release 1.0 doesn't know HIP.
#ifndef HIPIFY_GLM_H
#define HIPIFY_GLM_H

#include "implicit.h"

#if defined(__HIP__) && __has_include(<glm/detail/setup.hpp>)
#include <glm/detail/setup.hpp>

#undef GLM_CUDA_FUNC_DECL
#undef GLM_CUDA_FUNC_DEF
#define GLM_CUDA_FUNC_DECL __host__ __device__
#define GLM_CUDA_FUNC_DEF __host__ __device__
#endif

#endif
