// What the host API's wrappers share. All of them are valid C, with overloads and defaults added for C++.
// Where HIP's call only refuses or mishandles some arguments, it keeps its name, and a macro leads to the wrapper.
#ifndef HIPIFY_HOST_API_COMMON_H
#define HIPIFY_HOST_API_COMMON_H

#include "../missing/enumerators.h"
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

// After a failure that a wrapper makes good. `before` is the last error as it was before that call.
static inline hipError_t hipify_forget_failure(hipError_t before) {
  if (before == hipSuccess) (void)hipGetLastError();
  return hipSuccess;
}

// One variable for all the files of a program.
#define HIPIFY_PROCESS_WIDE __attribute__((weak, visibility("default")))

#define HIPIFY_ROCM_AT_LEAST(major, minor) (HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR >= (major) * 100 + (minor))

#endif
