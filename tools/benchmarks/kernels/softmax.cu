// The softmax of rows of 128 floats, with cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.x * steps + step) * 128 + threadIdx.x;
    const float4 x = ((const float4*)in)[at];
    const float own = fmaxf(fmaxf(x.x, x.y), fmaxf(x.z, x.w)), most = cg::reduce(warp, own, cg::greater<float>());
    const float a = __expf(x.x - most), b = __expf(x.y - most), c = __expf(x.z - most), d = __expf(x.w - most);
    const float scale = __fdividef(1, cg::reduce(warp, a + b + c + d, cg::plus<float>()));
    ((float4*)out)[at] = make_float4(a * scale, b * scale, c * scale, d * scale);
  }
}

constexpr unsigned RANDOM_BITS = 0x80ffffff, FIXED_BITS = 0x3f000000;
#include "entry.h"
