// An AMD GPU counts the threads along an axis in 32 bits. HIP runs what is left over of more, and reports success.
// Such a launch is given no blocks instead, which HIP refuses as a bad configuration.
#ifndef HIPIFY_HOST_API_GRID_LIMIT_H
#define HIPIFY_HOST_API_GRID_LIMIT_H

#ifndef __HIPCC_RTC__
#include <hip/hip_runtime_api.h>
#include <stdio.h>

static inline unsigned hipify_blocks_that_fit(unsigned blocks, unsigned threads) {
  if (blocks * 1ull * threads >> 32 == 0) return blocks;
  // Few programs ask how a launch went.
  fprintf(stderr, "hipify: a launch of %u blocks of %u threads along x was refused: AMD GPUs run fewer than 2^32\n", blocks, threads);
  return 0;
}

#ifdef __HIP__
// For the chevrons, clang calls the last function of this name that it has seen.
extern "C++" inline hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                                          hipStream_t stream = 0, struct hipify_checked* = 0) {
  hipError_t (*const push)(dim3, dim3, size_t, hipStream_t) = __hipPushCallConfiguration;
  grid.x = hipify_blocks_that_fit(grid.x, block.x);
  return push(grid, block, shared_bytes, stream);
}
#endif
#endif

#endif
