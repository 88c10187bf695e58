// Made by `hipify-rs toolkit`, and read before the programs by which CMake and Meson learn the `native` architecture.
// A GPU's own number, such as 11.0 for gfx1100, would switch on code for NVIDIA's newest GPUs, and a build machine
// may have no GPU. So they hear of one device, with the capability that translated code is told it has.
#include <cuda_runtime.h>

static inline cudaError_t hipify_probe_count(int* count) {
  *count = 1;
  return cudaSuccess;
}

static inline cudaError_t hipify_probe_properties(cudaDeviceProp* properties, int) {
  *properties = cudaDeviceProp();
  properties->major = HIPIFY_PROBE_ARCH / 100;
  properties->minor = HIPIFY_PROBE_ARCH / 10 % 10;
  return cudaSuccess;
}

#undef cudaGetDeviceCount
#undef cudaGetDeviceProperties
#define cudaGetDeviceCount hipify_probe_count
#define cudaGetDeviceProperties hipify_probe_properties
