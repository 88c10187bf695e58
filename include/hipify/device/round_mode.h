// cudaRoundMode. HIP has its like only in the header of its own 4-bit floats.
#ifndef HIPIFY_DEVICE_ROUND_MODE_H
#define HIPIFY_DEVICE_ROUND_MODE_H

enum hipify_RoundMode { hipify_RoundNearest, hipify_RoundZero, hipify_RoundPosInf, hipify_RoundMinInf };

#endif
