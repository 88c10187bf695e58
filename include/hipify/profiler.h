// Starts and stops a profiler's collection through ROCTx. HIP's own hipProfilerStart only fails.
#ifndef HIPIFY_PROFILER_H
#define HIPIFY_PROFILER_H

#include "toolkit.h"

#include <hip/hip_runtime_api.h>

#include "nvtx/roctx.h"

// As in CUDA, the calls succeed when no profiler listens. Thread 0 stands for the whole process.
static inline hipError_t hipify_profiler_start(void) {
  if (hipify_roctx_ProfilerResume()) hipify_roctx_ProfilerResume()(0);
  return hipSuccess;
}

static inline hipError_t hipify_profiler_stop(void) {
  if (hipify_roctx_ProfilerPause()) hipify_roctx_ProfilerPause()(0);
  return hipSuccess;
}

#endif
