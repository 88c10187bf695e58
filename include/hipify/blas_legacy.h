// Stands for cublas.h: routines that take no handle, options as letters and scalars by value.
// They have the same names as those of cublas_v2.h, so the compiler tells the two apart by their arguments.
#ifndef HIPIFY_BLAS_LEGACY_H
#define HIPIFY_BLAS_LEGACY_H

#include "blas_legacy/routines.h"
#ifndef __cplusplus
#include "blas_legacy/c_names.h"
#endif

#endif
