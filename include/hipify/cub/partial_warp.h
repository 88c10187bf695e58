// WarpReduce and WarpScan for a size that is no power of two. Such a logical warp is the first lanes of a
// warp. hipCUB takes the first lanes of a wavefront, which leaves out every second warp.
#ifndef HIPIFY_CUB_PARTIAL_WARP_H
#define HIPIFY_CUB_PARTIAL_WARP_H

#include "../warp.h"
#include "prelude.h"

#if defined(__HIP__)
namespace hipify {
namespace detail {

struct add {
  template <class T> __device__ T operator()(const T& a, const T& b) const { return a + b; }
};

template <class T, int Lanes> class partial_warp_reduce {
  // Each lane combines the values from itself up to 'end'.
  template <class Op> __device__ static T up_to(T value, Op op, int end) {
#pragma unroll
    for (int distance = 1; distance < Lanes; distance *= 2) {
      const T later = shuffle_down(value, distance, HIPIFY_WARP_SIZE);
      if (int(hipify_lane_id()) + distance < (end < Lanes ? end : Lanes)) value = op(value, later);
    }
    return value;
  }
  __device__ static int segment_end(hipify_lane_mask heads) {
    heads &= hipify_lanemask_gt();
    return heads ? int(lowest_lane(heads)) : Lanes;
  }

 public:
  struct TempStorage {};
  __device__ partial_warp_reduce(TempStorage&) {}

  template <class Op> __device__ T Reduce(T value, Op op, int valid = Lanes) { return up_to(value, op, valid); }
  template <class Op, class Flag> __device__ T HeadSegmentedReduce(T value, Flag head, Op op) {
    return up_to(value, op, segment_end(hipify_ballot(bool(head))));
  }
  template <class Op, class Flag> __device__ T TailSegmentedReduce(T value, Flag tail, Op op) {
    return up_to(value, op, segment_end(hipify_ballot(bool(tail)) << 1));
  }
  __device__ T Sum(T value, int valid = Lanes) { return Reduce(value, add(), valid); }
  template <class Flag> __device__ T HeadSegmentedSum(T value, Flag head) {
    return HeadSegmentedReduce(value, head, add());
  }
  template <class Flag> __device__ T TailSegmentedSum(T value, Flag tail) {
    return TailSegmentedReduce(value, tail, add());
  }
};

template <class T, int Lanes> class partial_warp_scan {
 public:
  struct TempStorage {};
  __device__ partial_warp_scan(TempStorage&) {}

  __device__ T Broadcast(T value, unsigned lane) { return read_lane(value, lane); }

  template <class Op> __device__ void InclusiveScan(T value, T& inclusive, Op op) {
#pragma unroll
    for (unsigned distance = 1; distance < Lanes; distance *= 2) {
      const T earlier = shuffle_up(value, distance, HIPIFY_WARP_SIZE);
      if (distance <= hipify_lane_id()) value = op(earlier, value);
    }
    inclusive = value;
  }
  template <class Op> __device__ void InclusiveScan(T value, T& inclusive, Op op, T& total) {
    InclusiveScan(value, inclusive, op);
    total = Broadcast(inclusive, Lanes - 1);
  }

  template <class Op> __device__ void ExclusiveScan(T value, T& exclusive, Op op, T& total) {
    InclusiveScan(value, value, op, total);
    exclusive = shuffle_up(value, 1, HIPIFY_WARP_SIZE);
  }
  template <class Op> __device__ void ExclusiveScan(T value, T& exclusive, T initial, Op op, T& total) {
    ExclusiveScan(value, exclusive, op, total);
    exclusive = hipify_lane_id() ? T(op(initial, exclusive)) : initial;
  }
  template <class Op> __device__ void ExclusiveScan(T value, T& exclusive, Op op) {
    ExclusiveScan(value, exclusive, op, value);
  }
  template <class Op> __device__ void ExclusiveScan(T value, T& exclusive, T initial, Op op) {
    ExclusiveScan(value, exclusive, initial, op, value);
  }

  template <class Op> __device__ void Scan(T value, T& inclusive, T& exclusive, Op op) {
    InclusiveScan(value, inclusive, op);
    exclusive = shuffle_up(inclusive, 1, HIPIFY_WARP_SIZE);
  }
  template <class Op> __device__ void Scan(T value, T& inclusive, T& exclusive, T initial, Op op) {
    Scan(hipify_lane_id() ? value : T(op(initial, value)), inclusive, exclusive, op);
    if (!hipify_lane_id()) exclusive = initial;
  }

  __device__ void InclusiveSum(T value, T& inclusive) { InclusiveScan(value, inclusive, add()); }
  __device__ void InclusiveSum(T value, T& inclusive, T& total) { InclusiveScan(value, inclusive, add(), total); }
  __device__ void ExclusiveSum(T value, T& exclusive) { ExclusiveScan(value, exclusive, T{}, add()); }
  __device__ void ExclusiveSum(T value, T& exclusive, T& total) { ExclusiveScan(value, exclusive, T{}, add(), total); }
};

}  // namespace detail
}  // namespace hipify
#endif

#endif
