// The standard headers that Thrust's and CUB's bring with them, and ROCm's don't.
#ifndef HIPIFY_THRUST_H
#define HIPIFY_THRUST_H

#if defined(__cplusplus)
#include <cfloat>
#include <memory>
#include <mutex>
#endif

#endif
