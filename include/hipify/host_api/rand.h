// Stands for curand.h, which C compilers can read.
#ifndef HIPIFY_HOST_API_RAND_H
#define HIPIFY_HOST_API_RAND_H

#include "common.h"

// hipRAND's header names HIP's half type, which only C++ has.
#ifndef __cplusplus
typedef struct __half __half;
#endif
#include <hiprand/hiprand.h>

#endif
