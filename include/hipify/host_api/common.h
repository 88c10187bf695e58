// What the host API's wrappers share. All of them are valid C, with overloads and defaults added for C++.
#ifndef HIPIFY_HOST_API_COMMON_H
#define HIPIFY_HOST_API_COMMON_H

#include "../toolkit.h"

#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
#define HIPIFY_DEFAULT(value) = value
#else
#define HIPIFY_DEFAULT(value)
#endif

#define HIPIFY_ROCM_AT_LEAST(major, minor) (HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR >= (major) * 100 + (minor))

#endif
