// The kernels of cuda.cu, written for AMD GPUs with HIP's own functions.
#include <hip/hip_runtime.h>

__device__ inline float sum_of_32(float sum) {
  for (int step = 16; step; step /= 2) sum += __shfl_xor(sum, step, 32);
  return sum;
}

extern "C" __global__ void warp_sum(float* values) { values[threadIdx.x] = sum_of_32(values[threadIdx.x]); }

extern "C" __global__ void warp_sum_down(float* values) {
  float sum = values[threadIdx.x];
  for (int step = 16; step; step /= 2) sum += __shfl_down(sum, step, 32);
  values[threadIdx.x] = sum;
}

extern "C" __global__ void tile_sum(float* values) { values[threadIdx.x] = sum_of_32(values[threadIdx.x]); }

// The bare instruction: this doesn't even pick the caller's half of a 64-lane wavefront.
extern "C" __global__ void ballot(int* values) { values[threadIdx.x] = __ballot(values[threadIdx.x] > 0); }

extern "C" __global__ void dot_product(const int* a, const int* b, int* sums) {
  const int t = threadIdx.x;
#if defined(__GFX11__)
  sums[t] = __builtin_amdgcn_sudot4(true, a[t], true, b[t], sums[t], false);
#else
  sums[t] = __builtin_amdgcn_sdot4(a[t], b[t], sums[t], false);
#endif
}
