// Which matrix unit the GPU has. The macros are all 0 in the host pass.
#ifndef HIPIFY_MATRIX_UNITS_H
#define HIPIFY_MATRIX_UNITS_H

// The generation of MFMA instructions: 1 to 4 for CDNA 1 to 4.
#if defined(__gfx950__)
#define HIPIFY_MFMA 4
#elif defined(__gfx942__)
#define HIPIFY_MFMA 3
#elif defined(__gfx90a__)
#define HIPIFY_MFMA 2
#elif defined(__gfx908__)
#define HIPIFY_MFMA 1
#else
#define HIPIFY_MFMA 0
#endif

// The generation of WMMA instructions: 3 or 4 for RDNA 3 or 4, with wavefronts of 32 lanes.
#if defined(__GFX11__)
#if __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32)
#define HIPIFY_WMMA 3
#endif
#elif defined(__gfx1200__) || defined(__gfx1201__) || defined(__gfx12_generic__)
#if __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12)
#define HIPIFY_WMMA 4
#endif
#endif
#ifndef HIPIFY_WMMA
#define HIPIFY_WMMA 0
#endif

// A setting: 1 lets gfx90a use its 16-bit instructions, which take subnormal numbers for zero.
#ifndef HIPIFY_MATRIX_FLUSH_SUBNORMALS
#define HIPIFY_MATRIX_FLUSH_SUBNORMALS 0
#endif

// A setting: 1 promises that both warps of a 64-lane wavefront always reach a product together.
#ifndef HIPIFY_MATRIX_WHOLE_WAVEFRONTS
#define HIPIFY_MATRIX_WHOLE_WAVEFRONTS 0
#endif

#endif
