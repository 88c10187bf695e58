// Comes before a file's first ROCm header, so that any compiler sees CUDA's vector types there.
#ifndef HIPIFY_TOOLKIT_H
#define HIPIFY_TOOLKIT_H

#include "implicit.h"
#include "vector_types.h"

#endif
