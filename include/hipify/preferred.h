// Marks a function as the one to call where HIP's headers have it too.
#ifndef HIPIFY_PREFERRED_H
#define HIPIFY_PREFERRED_H

// To clang, a function with this attribute is a separate overload, and the one with more of them wins a tie.
// HIPIFY_OVER_HIP is for our versions of what projects write too, and so loses to theirs.
#if defined(__clang__)
#define HIPIFY_OVER_HIP __attribute__((enable_if(true, "")))
#define HIPIFY_PREFERRED __attribute__((enable_if(true, ""), enable_if(true, "")))
#else
#define HIPIFY_OVER_HIP
#define HIPIFY_PREFERRED
#endif

#endif
