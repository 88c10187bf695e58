// The modulus and quotient of complex numbers. HIP's square their operands, which leaves half the range. Valid C.
#ifndef HIPIFY_DEVICE_COMPLEX_H
#define HIPIFY_DEVICE_COMPLEX_H

#include "../toolkit.h"
#include "common.h"

#include <hip/hip_complex.h>
#include <math.h>

#define HIPIFY_SCALED_COMPLEX(f, Real, Complex) \
  static HIPIFY_PORTABLE Real hipify_Cabs##f(Complex z) { return hypot##f(z.x, z.y); } \
  static HIPIFY_PORTABLE Complex hipify_Cdiv##f(Complex top, Complex bottom) { \
    const Real scale = 1 / (fabs##f(bottom.x) + fabs##f(bottom.y)); \
    const Real a = top.x * scale, b = top.y * scale, c = bottom.x * scale, d = bottom.y * scale; \
    const Real inverse_norm = 1 / (c * c + d * d); \
    return make_##Complex((a * c + b * d) * inverse_norm, (b * c - a * d) * inverse_norm); \
  }
HIPIFY_SCALED_COMPLEX(f, float, hipFloatComplex)
HIPIFY_SCALED_COMPLEX(, double, hipDoubleComplex)
#undef HIPIFY_SCALED_COMPLEX

#endif
