// The votes of a block at its barrier. HIP's count on the first thread, and give garbage once that has ended.
#ifndef HIPIFY_DEVICE_BARRIER_VOTES_H
#define HIPIFY_DEVICE_BARRIER_VOTES_H

#include "common.h"

#if defined(__HIP__)
HIPIFY_INTRINSIC int hipify_syncthreads_count(int predicate) {
  __shared__ int total;
  const int votes = __builtin_popcountll(__builtin_amdgcn_ballot_w64(predicate != 0));
  const unsigned lane = __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0));
  const bool speaks_for_wavefront = lane == unsigned(__builtin_amdgcn_readfirstlane(int(lane)));
  if (speaks_for_wavefront) total = 0;
  __syncthreads();
  if (speaks_for_wavefront) __hip_atomic_fetch_add(&total, votes, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
  __syncthreads();
  const int count = total;
  __syncthreads();
  return count;
}

HIPIFY_INTRINSIC int hipify_syncthreads_or(int predicate) { return hipify_syncthreads_count(predicate) != 0; }
HIPIFY_INTRINSIC int hipify_syncthreads_and(int predicate) { return hipify_syncthreads_count(!predicate) == 0; }
#endif

#endif
