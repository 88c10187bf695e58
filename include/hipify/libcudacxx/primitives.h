// The C-style functions of <cuda_awbarrier.h> and <cuda_pipeline.h>.
#ifndef HIPIFY_LIBCUDACXX_PRIMITIVES_H
#define HIPIFY_LIBCUDACXX_PRIMITIVES_H

#if defined(__cplusplus)
#include "copy.h"
#include "phases.h"

typedef uint64_t hipify_mbarrier_t;
typedef uint64_t hipify_mbarrier_token_t;

#if defined(__HIP__)

namespace hipify::detail {
using mbarrier = atomics::phases<::hipify_cuda::thread_scope_block>;
}

constexpr uint32_t hipify_mbarrier_maximum_count() { return hipify::detail::mbarrier::most_expected; }

__device__ __forceinline__ void hipify_mbarrier_init(hipify_mbarrier_t* barrier, uint32_t expected) {
  *barrier = hipify::detail::mbarrier::initial(expected);
}

// The barrier is ordinary memory, which needs no freeing.
__device__ __forceinline__ void hipify_mbarrier_inval(hipify_mbarrier_t*) {}

__device__ __forceinline__ hipify_mbarrier_token_t hipify_mbarrier_arrive(hipify_mbarrier_t* barrier) {
  return hipify::detail::mbarrier{{barrier}}.arrive(1);
}

__device__ __forceinline__ hipify_mbarrier_token_t hipify_mbarrier_arrive_and_drop(hipify_mbarrier_t* barrier) {
  return hipify::detail::mbarrier{{barrier}}.arrive(1, true);
}

__device__ __forceinline__ uint32_t hipify_mbarrier_token_pending_count(hipify_mbarrier_token_t token) {
  return hipify::detail::mbarrier::pending_in(token);
}

__device__ __forceinline__ bool hipify_mbarrier_test_wait_parity(hipify_mbarrier_t* barrier, bool parity) {
  return hipify::detail::mbarrier{{barrier}}.poll(parity);
}

__device__ __forceinline__ bool hipify_mbarrier_test_wait(hipify_mbarrier_t* barrier, hipify_mbarrier_token_t token) {
  return hipify_mbarrier_test_wait_parity(barrier, hipify::detail::mbarrier::parity_of(token));
}

__device__ __forceinline__ bool hipify_mbarrier_try_wait_parity(hipify_mbarrier_t* barrier, bool parity,
                                                                uint32_t nanoseconds) {
  return hipify::detail::mbarrier{{barrier}}.wait(parity, std::chrono::nanoseconds(nanoseconds));
}

__device__ __forceinline__ bool hipify_mbarrier_try_wait(hipify_mbarrier_t* barrier, hipify_mbarrier_token_t token,
                                                         uint32_t nanoseconds) {
  return hipify_mbarrier_try_wait_parity(barrier, hipify::detail::mbarrier::parity_of(token), nanoseconds);
}

// Fills 4, 8 or 16 aligned bytes. The last of them are zeroed, and their source isn't read.
__device__ __forceinline__ void hipify_pipeline_memcpy_async(void* to, const void* from, size_t size,
                                                             size_t zeroed = 0) {
  hipify::detail::start_copy([&](hipify::detail::copy_target put) __attribute__((always_inline)) {
    if (zeroed == 0) return hipify::detail::copies::one_piece(put, to, __builtin_assume_aligned(from, 4), size);
    for (size_t i = 0; i < size; ++i)
      static_cast<char*>(to)[i] = i < size - zeroed ? static_cast<const char*>(from)[i] : 0;
  });
}

// A copy is complete when it returns, or else its caller stores the data before these wait.
__device__ __forceinline__ void hipify_pipeline_commit() { hipify::detail::note_commit(); }
__device__ __forceinline__ void hipify_pipeline_wait_prior(size_t pending) { hipify::detail::note_wait(int(pending)); }
__device__ __forceinline__ void hipify_pipeline_arrive_on(hipify_mbarrier_t*) {}

#endif

#endif
#endif
