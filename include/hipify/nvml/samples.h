// Samples of power, load and clocks. AMD SMI keeps no history, so each query gives one sample: the present reading.
#ifndef HIPIFY_NVML_SAMPLES_H
#define HIPIFY_NVML_SAMPLES_H

#include "clocks.h"
#include "fields.h"

typedef enum {
  HIPIFY_NVML_TOTAL_POWER_SAMPLES,
  HIPIFY_NVML_GPU_UTILIZATION_SAMPLES,
  HIPIFY_NVML_MEMORY_UTILIZATION_SAMPLES,
  HIPIFY_NVML_ENC_UTILIZATION_SAMPLES,
  HIPIFY_NVML_DEC_UTILIZATION_SAMPLES,
  HIPIFY_NVML_PROCESSOR_CLK_SAMPLES,
  HIPIFY_NVML_MEMORY_CLK_SAMPLES,
  HIPIFY_NVML_MODULE_POWER_SAMPLES,
  HIPIFY_NVML_JPG_UTILIZATION_SAMPLES,
  HIPIFY_NVML_OFA_UTILIZATION_SAMPLES,
  HIPIFY_NVML_SAMPLINGTYPE_COUNT
} hipify_nvmlSamplingType_t;

typedef struct {
  unsigned long long timeStamp;
  hipify_nvmlValue_t sampleValue;
} hipify_nvmlSample_t;

static inline hipify_nvmlReturn_t hipify_nvml_read_sample(hipify_nvmlDevice_t device, hipify_nvmlSamplingType_t type,
                                                          unsigned* value) {
  amdsmi_engine_usage_t usage;
  switch ((unsigned)type) {
    case HIPIFY_NVML_TOTAL_POWER_SAMPLES: return hipify_nvmlDeviceGetPowerUsage(device, value);
    case HIPIFY_NVML_PROCESSOR_CLK_SAMPLES: return hipify_nvml_read_clock(device, HIPIFY_NVML_CLOCK_SM, 0, value);
    case HIPIFY_NVML_MEMORY_CLK_SAMPLES: return hipify_nvml_read_clock(device, HIPIFY_NVML_CLOCK_MEM, 0, value);
    case HIPIFY_NVML_GPU_UTILIZATION_SAMPLES:
    case HIPIFY_NVML_MEMORY_UTILIZATION_SAMPLES:
      HIPIFY_SMI_TRY(amdsmi_get_gpu_activity(device->processor, &usage));
      *value = type == HIPIFY_NVML_GPU_UTILIZATION_SAMPLES ? usage.gfx_activity : usage.umc_activity;
      return HIPIFY_SMI_ABSENT(*value) ? HIPIFY_NVML_ERROR_NOT_SUPPORTED : HIPIFY_NVML_SUCCESS;
    default: return HIPIFY_NVML_ERROR_NOT_SUPPORTED;
  }
}

// With no place for samples, it says how many there can be.
static inline hipify_nvmlReturn_t hipify_nvmlDeviceGetSamples(hipify_nvmlDevice_t device,
                                                              hipify_nvmlSamplingType_t type,
                                                              unsigned long long last_seen,
                                                              hipify_nvmlValueType_t* value_type, unsigned* count,
                                                              hipify_nvmlSample_t* samples) {
  hipify_nvmlSample_t now;
  HIPIFY_NVML_TRY(hipify_nvml_check(device, count));
  if (!value_type || (samples && !*count)) return HIPIFY_NVML_ERROR_INVALID_ARGUMENT;
  memset(&now, 0, sizeof now);
  HIPIFY_NVML_TRY(hipify_nvml_read_sample(device, type, &now.sampleValue.uiVal));
  now.timeStamp = (unsigned long long)hipify_nvml_microseconds();
  if (now.timeStamp <= last_seen) return HIPIFY_NVML_ERROR_NOT_FOUND;
  *value_type = HIPIFY_NVML_VALUE_TYPE_UNSIGNED_INT, *count = 1;
  if (samples) *samples = now;
  return HIPIFY_NVML_SUCCESS;
}

#endif
