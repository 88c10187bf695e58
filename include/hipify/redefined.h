// For a file that gives __CUDA_ARCH__ or a version a value of its own, which then replaces ours.
#ifndef HIPIFY_REDEFINED_H
#define HIPIFY_REDEFINED_H

#include "guards.h"

#if defined(__clang__)
#pragma clang diagnostic ignored "-Wmacro-redefined"
#endif

#endif
