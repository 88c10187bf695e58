// scan.cu by hand, with data-parallel moves over the whole wavefront.
#include "amd.h"

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
  __shared__ unsigned totals[128 / WAVE];
  const unsigned lane = threadIdx.x % WAVE, warp = threadIdx.x / WAVE;
  unsigned carried = 0;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x;
    uint4 x = ((const uint4*)in)[at];
    x.y += x.x, x.z += x.y, x.w += x.z;
    unsigned sum = x.w;
    sum += moved<0x111>(sum);
    sum += moved<0x112>(sum);
    sum += moved<0x114>(sum);
    sum += moved<0x118>(sum);
#if defined(__GFX9__)
    sum += moved<0x142, 0xa>(sum);
    sum += moved<0x143, 0xc>(sum);
#else
    const unsigned first_row = __builtin_amdgcn_readlane(sum, 15);
    sum += lane >= 16 ? first_row : 0;
#endif
    __syncthreads();
    if (lane == WAVE - 1) totals[warp] = sum;
    __syncthreads();
    unsigned before = carried + sum - x.w;
#pragma unroll
    for (unsigned i = 0; i < 128 / WAVE; ++i) before += i < warp ? totals[i] : 0, carried += totals[i];
    ((uint4*)out)[at] = make_uint4(before + x.x, before + x.y, before + x.z, before + x.w);
  }
}

constexpr unsigned RANDOM_BITS = ~0u, FIXED_BITS = 0;
#include "entry.h"
