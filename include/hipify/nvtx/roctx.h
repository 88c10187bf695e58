// Finds ROCTx at run time. NVTX 3 and the profiler calls need no library on the link line, so their
// replacements must not either. Where ROCTx is not installed, no tool can be listening.
#ifndef HIPIFY_NVTX_ROCTX_H
#define HIPIFY_NVTX_ROCTX_H

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

struct ihipStream_t;

// The first is what rocprofv3 listens to. The second, for older tools, has only marks and ranges.
static inline void* hipify_roctx_load(const char* symbol) {
  static const char* const libraries[] = {"librocprofiler-sdk-roctx.so", "librocprofiler-sdk-roctx.so.1",
                                          "librocprofiler-sdk-roctx.so.0", "libroctx64.so.4",
                                          "libroctx64.so"};
  for (size_t index = 0; index < sizeof libraries / sizeof *libraries; ++index) {
    void* library = dlopen(libraries[index], RTLD_LAZY);
    if (library) return dlsym(library, symbol);
  }
  return NULL;
}

// Looks a symbol up once. A cache that points to itself records that there is none.
static inline void* hipify_roctx_find(void** cache, const char* symbol) {
  void* found = __atomic_load_n(cache, __ATOMIC_ACQUIRE);
  if (!found) {
    found = hipify_roctx_load(symbol);
    __atomic_store_n(cache, found ? found : (void*)cache, __ATOMIC_RELEASE);
  }
  return found == (void*)cache ? NULL : found;
}

// Defines hipify_roctx_NAME(), which gives the function or null. One that the program is linked with,
// or that a profiler has preloaded, wins.
#define HIPIFY_ROCTX_FUNCTION(result, name, parameters)                                          \
  typedef result hipify_roctx_##name##_type parameters;                                          \
  static result hipify_roctx_##name##_linked parameters __attribute__((weakref("roctx" #name))); \
  static inline hipify_roctx_##name##_type* hipify_roctx_##name(void) {                          \
    static void* cache;                                                                          \
    if (hipify_roctx_##name##_linked) return hipify_roctx_##name##_linked;                       \
    return __extension__(hipify_roctx_##name##_type*) hipify_roctx_find(&cache, "roctx" #name);  \
  }

HIPIFY_ROCTX_FUNCTION(void, MarkA, (const char* message))
HIPIFY_ROCTX_FUNCTION(int, RangePushA, (const char* message))
HIPIFY_ROCTX_FUNCTION(int, RangePop, (void))
HIPIFY_ROCTX_FUNCTION(uint64_t, RangeStartA, (const char* message))
HIPIFY_ROCTX_FUNCTION(void, RangeStop, (uint64_t range))
HIPIFY_ROCTX_FUNCTION(int, ProfilerPause, (uint64_t thread))
HIPIFY_ROCTX_FUNCTION(int, ProfilerResume, (uint64_t thread))
HIPIFY_ROCTX_FUNCTION(int, NameOsThread, (const char* name))
HIPIFY_ROCTX_FUNCTION(int, NameHipDevice, (const char* name, int device))
HIPIFY_ROCTX_FUNCTION(int, NameHipStream, (const char* name, const struct ihipStream_t* stream))

#endif
