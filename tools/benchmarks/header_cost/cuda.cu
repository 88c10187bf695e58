// Kernels as CUDA code writes them. by_hand.hip has the same ones, written for AMD GPUs.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

extern "C" __global__ void warp_sum(float* values) {
  float sum = values[threadIdx.x];
  for (int step = 16; step; step /= 2) sum += __shfl_xor_sync(0xffffffff, sum, step);
  values[threadIdx.x] = sum;
}

extern "C" __global__ void warp_sum_down(float* values) {
  float sum = values[threadIdx.x];
  for (int step = 16; step; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
  values[threadIdx.x] = sum;
}

extern "C" __global__ void tile_sum(float* values) {
  const auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  values[threadIdx.x] = cg::reduce(tile, values[threadIdx.x], cg::plus<float>());
}

extern "C" __global__ void ballot(int* values) {
  values[threadIdx.x] = __ballot_sync(0xffffffff, values[threadIdx.x] > 0);
}

extern "C" __global__ void dot_product(const int* a, const int* b, int* sums) {
  sums[threadIdx.x] = __dp4a(a[threadIdx.x], b[threadIdx.x], sums[threadIdx.x]);
}
