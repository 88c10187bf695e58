// What libcuda and libcudart share. These files are CUDA code, which `hipify-rs toolkit` translates like any
// other, so each call gets the wrappers that a translated program gets. mod.rs expands the EACH lines first.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <string.h>

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)

// The symbol stands in a string, which the translation leaves alone.
#define DEFINE(result, symbol, parameters)                \
  result JOIN(call_, __LINE__) parameters __asm__(symbol); \
  __attribute__((visibility("default"))) result JOIN(call_, __LINE__) parameters
#define EXPORT(symbol, parameters, status) DEFINE(int, symbol, parameters) { return answer(status); }

static inline hipError_t store(int* place, int value) {
  if (!place) return hipErrorInvalidValue;
  *place = value;
  return hipSuccess;
}

// Callers choose a kernel by the compute capability, so they get the one that their kernels were told.
static inline hipError_t capability(int* value, int part, int device) {
  const hipError_t status = hipDeviceGetAttribute(value, hipDeviceAttributeWarpSize, device);
  return status == hipSuccess ? store(value, part) : status;
}
