// <cuda/stream_ref>: a stream that someone else owns.
#ifndef HIPIFY_LIBCUDACXX_STREAM_H
#define HIPIFY_LIBCUDACXX_STREAM_H

#if defined(__cplusplus)
#include "../toolkit.h"

#include <hip/hip_runtime_api.h>

#include <stdexcept>

namespace hipify_cuda {

class stream_ref {
  hipStream_t stream = nullptr;

  static void check(hipError_t status) {
    if (status != hipSuccess) throw ::std::runtime_error(hipGetErrorString(status));
  }

 public:
  using value_type = hipStream_t;

  stream_ref() = default;
  constexpr stream_ref(hipStream_t borrowed) noexcept : stream(borrowed) {}
  stream_ref(int) = delete;
  stream_ref(decltype(nullptr)) = delete;

  constexpr hipStream_t get() const noexcept { return stream; }
  friend constexpr bool operator==(stream_ref a, stream_ref b) noexcept { return a.stream == b.stream; }
  friend constexpr bool operator!=(stream_ref a, stream_ref b) noexcept { return a.stream != b.stream; }

  void sync() const { check(hipStreamSynchronize(stream)); }
  void wait() const { sync(); }

  bool is_done() const {
    const hipError_t status = hipStreamQuery(stream);
    if (status != hipErrorNotReady) check(status);
    return status == hipSuccess;
  }
  bool ready() const { return is_done(); }

  int priority() const {
    int level = 0;
    check(hipStreamGetPriority(stream, &level));
    return level;
  }
};

}  // namespace hipify_cuda

#endif
#endif
