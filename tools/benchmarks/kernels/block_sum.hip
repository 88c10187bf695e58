// block_sum.cu by hand, with rocPRIM.
#include <rocprim/block/block_reduce.hpp>

#include "amd.h"

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
  using Reduce = rocprim::block_reduce<float, 128>;
  __shared__ Reduce::storage_type storage;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int row = blockIdx.x * steps + step;
    const float4 x = ((const float4*)in)[row * 128 + threadIdx.x];
    float sum;
    Reduce().reduce(x.x + x.y + x.z + x.w, sum, storage);
    if (threadIdx.x == 0) ((float*)out)[row] = sum;
    __syncthreads();
  }
}

constexpr unsigned RANDOM_BITS = 0x80e00000, FIXED_BITS = 0x3f000000;
#include "entry.h"
