// CUDA's __launch_bounds__, whose second argument counts blocks on a multiprocessor. HIP's counts wavefronts on one
// of the multiprocessor's four execution units.
#ifndef HIPIFY_LAUNCH_BOUNDS_H
#define HIPIFY_LAUNCH_BOUNDS_H

#if defined(__HIP__)
namespace hipify {
namespace detail {

#if defined(__GFX8__) || defined(__GFX9__)
constexpr long long lanes_of_wavefront = 64, most_wavefronts_on_unit = 8;
#else
constexpr long long lanes_of_wavefront = 32, most_wavefronts_on_unit = 16;
#endif

// A third bound limits the size of a cluster, and AMD GPUs have none.
constexpr int most_threads(long long threads, long long = 1, long long = 0) { return int(threads); }

constexpr int within_unit(long long wavefronts) {
  return int(wavefronts < 1 ? 1 : wavefronts < most_wavefronts_on_unit ? wavefronts : most_wavefronts_on_unit);
}

constexpr int least_wavefronts(long long threads, long long blocks = 1, long long = 0) {
  return within_unit(((threads + lanes_of_wavefront - 1) / lanes_of_wavefront * blocks + 3) / 4);
}

}  // namespace detail
}  // namespace hipify

#define HIPIFY_LAUNCH_BOUNDS(...) \
  __launch_bounds__(::hipify::detail::most_threads(__VA_ARGS__), ::hipify::detail::least_wavefronts(__VA_ARGS__))
#else
#define HIPIFY_LAUNCH_BOUNDS(...) __launch_bounds__(__VA_ARGS__)
#endif

#endif
