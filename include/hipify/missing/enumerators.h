// Enumerators that are added to one of ROCm's enumerations, with numbers that it doesn't use.
#ifndef HIPIFY_MISSING_ENUMERATORS_H
#define HIPIFY_MISSING_ENUMERATORS_H

// For clang a cast of a number outside the enumeration's range is no constant, as a `case` needs.
#if defined(__clang__) && defined(__cplusplus)
#define HIPIFY_ENUMERATOR(Type, number) __builtin_bit_cast(Type, (unsigned)(number))
#else
#define HIPIFY_ENUMERATOR(Type, number) ((Type)(number))
#endif

// The low half is clear, so that among flags it sets none of ROCm's.
#define HIPIFY_MISSING_ENUMERATOR(Type, place) HIPIFY_ENUMERATOR(Type, 0x08000000 | (place) << 16)
#define HIPIFY_IS_MISSING(value) (((unsigned)(value) & 0xf8000000) == 0x08000000)

#endif
