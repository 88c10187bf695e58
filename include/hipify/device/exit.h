// nvcc lets a function for both sides call exit. On the device that ends the kernel.
#ifndef HIPIFY_DEVICE_EXIT_H
#define HIPIFY_DEVICE_EXIT_H

#include <stdlib.h>

#include "../guards.h"

__attribute__((noreturn)) HIPIFY_HOST_DEVICE static inline void hipify_exit(int status) {
#if defined(__HIP_DEVICE_COMPILE__)
  (void)status;
  __builtin_trap();
#else
  exit(status);
#endif
}

#endif
