// gemm_half_mma.cu by hand.
#include "gemm.h"

__device__ __forceinline__ void run(const void* in, void* out, int steps) { gemm(in, (float*)out, steps); }

constexpr unsigned RANDOM_BITS = 0x87008700, FIXED_BITS = 0x38003800;
#include "entry.h"
