// Comes before the headers that include HIP's 8-bit floats, and with them its bfloat16, which ours must precede.
#ifndef HIPIFY_DEVICE_ROCM_FP8_H
#define HIPIFY_DEVICE_ROCM_FP8_H

#if defined(__HIP__)
#include "bf16.h"
#endif

#endif
