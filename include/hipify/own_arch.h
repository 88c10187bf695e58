// For a file that gives __CUDA_ARCH__ a value of its own, which then replaces the one in guards.h.
#ifndef HIPIFY_OWN_ARCH_H
#define HIPIFY_OWN_ARCH_H

#include "guards.h"

#if defined(__clang__)
#pragma clang diagnostic ignored "-Wmacro-redefined"
#endif

#endif
