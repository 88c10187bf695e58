// cub::BlockScan, which calls a prefix functor in the first 32 threads. hipCUB's calls it in a whole wavefront.
#ifndef HIPIFY_CUB_BLOCK_SCAN_H
#define HIPIFY_CUB_BLOCK_SCAN_H

#include "../warp.h"
#include "prelude.h"

#if defined(__HIP__)
#include <hipcub/block/block_scan.hpp>

#include <utility>

namespace hipcub {

template <class T, int X, BlockScanAlgorithm Algorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1, int Architecture = 0>
class hipify_BlockScan : public BlockScan<T, X, Algorithm, Y, Z> {
  using Base = BlockScan<T, X, Algorithm, Y, Z>;
  template <class Prefix> using IfPrefix = decltype(void(std::declval<Prefix&>()(std::declval<T&>())), 0);

  // Only the first thread's result is used.
  template <class Prefix> struct InFirstWarp {
    Prefix& prefix;
    __device__ T operator()(T total) { return hipify_warp_id() ? total : T(prefix(total)); }
  };

 public:
  using Base::Base;

#define HIPIFY_SCAN_WITH_PREFIX(Kind) \
  using Base::Kind##Sum; \
  using Base::Kind##Scan; \
  template <class Prefix, IfPrefix<Prefix> = 0> \
  __device__ void Kind##Sum(T input, T& output, Prefix& prefix) HIPIFY_PREFERRED { \
    InFirstWarp<Prefix> narrowed{prefix}; \
    Base::Kind##Sum(input, output, narrowed); \
  } \
  template <int N, class Prefix, IfPrefix<Prefix> = 0> \
  __device__ void Kind##Sum(T (&input)[N], T (&output)[N], Prefix& prefix) HIPIFY_PREFERRED { \
    InFirstWarp<Prefix> narrowed{prefix}; \
    Base::Kind##Sum(input, output, narrowed); \
  } \
  template <class Op, class Prefix, IfPrefix<Prefix> = 0> \
  __device__ void Kind##Scan(T input, T& output, Op op, Prefix& prefix) HIPIFY_PREFERRED { \
    InFirstWarp<Prefix> narrowed{prefix}; \
    Base::Kind##Scan(input, output, op, narrowed); \
  } \
  template <int N, class Op, class Prefix, IfPrefix<Prefix> = 0> \
  __device__ void Kind##Scan(T (&input)[N], T (&output)[N], Op op, Prefix& prefix) HIPIFY_PREFERRED { \
    InFirstWarp<Prefix> narrowed{prefix}; \
    Base::Kind##Scan(input, output, op, narrowed); \
  }
  HIPIFY_SCAN_WITH_PREFIX(Inclusive)
  HIPIFY_SCAN_WITH_PREFIX(Exclusive)
#undef HIPIFY_SCAN_WITH_PREFIX
};

}  // namespace hipcub
#endif

#endif
