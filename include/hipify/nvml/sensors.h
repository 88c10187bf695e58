// Load, memory, processes, temperature and fan.
#ifndef HIPIFY_NVML_SENSORS_H
#define HIPIFY_NVML_SENSORS_H

#include <stdlib.h>

#include "session.h"

static inline hipify_nvmlReturn_t hipify_nvmlDeviceGetUtilizationRates(hipify_nvmlDevice_t device,
                                                                       hipify_nvmlUtilization_t* load) {
  amdsmi_engine_usage_t usage;
  HIPIFY_NVML_TRY(hipify_nvml_check(device, load));
  HIPIFY_SMI_TRY(amdsmi_get_gpu_activity(device->processor, &usage));
  if (HIPIFY_SMI_ABSENT(usage.gfx_activity)) return HIPIFY_NVML_ERROR_NOT_SUPPORTED;
  // Written even where the memory figure is missing, for the many callers that ignore the result.
  load->gpu = usage.gfx_activity;
  if (HIPIFY_SMI_ABSENT(usage.umc_activity)) return HIPIFY_NVML_ERROR_NOT_SUPPORTED;
  load->memory = usage.umc_activity;
  return HIPIFY_NVML_SUCCESS;
}

static inline hipify_nvmlReturn_t hipify_nvmlDeviceGetMemoryInfo(hipify_nvmlDevice_t device,
                                                                 hipify_nvmlMemory_t* memory) {
  uint64_t total, used;
  HIPIFY_NVML_TRY(hipify_nvml_check(device, memory));
  HIPIFY_SMI_TRY(amdsmi_get_gpu_memory_total(device->processor, AMDSMI_MEM_TYPE_VRAM, &total));
  HIPIFY_SMI_TRY(amdsmi_get_gpu_memory_usage(device->processor, AMDSMI_MEM_TYPE_VRAM, &used));
  if (!total) return HIPIFY_NVML_ERROR_NOT_SUPPORTED;
  memory->total = total;
  memory->used = used;
  memory->free = used < total ? total - used : 0;
  return HIPIFY_NVML_SUCCESS;
}

// amdgpu counts its own memory as used, so none is left to call reserved.
static inline hipify_nvmlReturn_t hipify_nvmlDeviceGetMemoryInfo_v2(hipify_nvmlDevice_t device,
                                                                    hipify_nvmlMemory_v2_t* memory) {
  hipify_nvmlMemory_t plain;
  HIPIFY_NVML_TRY(hipify_nvml_check(device, memory));
  if (memory->version != hipify_nvmlMemory_v2) return HIPIFY_NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
  HIPIFY_NVML_TRY(hipify_nvmlDeviceGetMemoryInfo(device, &plain));
  memory->total = plain.total;
  memory->reserved = 0;
  memory->free = plain.free;
  memory->used = plain.used;
  return HIPIFY_NVML_SUCCESS;
}

// `count` comes in as the room in `processes`, and goes out as the number that are running.
static inline hipify_nvmlReturn_t hipify_nvmlDeviceGetComputeRunningProcesses_v2(
    hipify_nvmlDevice_t device, unsigned* count, hipify_nvmlProcessInfo_t* processes) {
  HIPIFY_NVML_TRY(hipify_nvml_check(device, count));
// Until ROCm 6.1.0, whose library is 24.5.0, the list held only the processes' numbers.
#if HIPIFY_SMI_GENERATION > 24 || \
    (HIPIFY_SMI_GENERATION == 24 && AMDSMI_LIB_VERSION_MAJOR * 100 + AMDSMI_LIB_VERSION_MINOR > 500)
  uint32_t running = 0, room = processes ? *count : 0;
  amdsmi_status_t status = amdsmi_get_gpu_process_list(device->processor, &running, NULL);
  if (status != AMDSMI_STATUS_OUT_OF_RESOURCES) HIPIFY_SMI_TRY(status);
  if (running && running <= room) {
    uint32_t asked = running;
    amdsmi_proc_info_t* list = (amdsmi_proc_info_t*)calloc(asked, sizeof *list);
    if (!list) return HIPIFY_NVML_ERROR_MEMORY;
    status = amdsmi_get_gpu_process_list(device->processor, &running, list);
    // One that started between the two calls waits for the next query.
    if (running > asked) running = asked;
    for (uint32_t index = 0; index < running; ++index) {
      processes[index].pid = list[index].pid;
      processes[index].usedGpuMemory = list[index].memory_usage.vram_mem;
      processes[index].gpuInstanceId = processes[index].computeInstanceId = UINT32_MAX;
    }
    free(list);
    if (status != AMDSMI_STATUS_OUT_OF_RESOURCES) HIPIFY_SMI_TRY(status);
  }
  *count = running;
  return running > room ? HIPIFY_NVML_ERROR_INSUFFICIENT_SIZE : HIPIFY_NVML_SUCCESS;
#else
  (void)processes;
  return HIPIFY_NVML_ERROR_NOT_SUPPORTED;
#endif
}
#define hipify_nvmlDeviceGetComputeRunningProcesses hipify_nvmlDeviceGetComputeRunningProcesses_v2
#define hipify_nvmlDeviceGetComputeRunningProcesses_v3 hipify_nvmlDeviceGetComputeRunningProcesses_v2

static inline hipify_nvmlReturn_t hipify_nvml_degrees(hipify_nvmlDevice_t device,
                                                      amdsmi_temperature_type_t sensor,
                                                      amdsmi_temperature_metric_t metric, unsigned* celsius) {
  int64_t value;
  HIPIFY_SMI_TRY(amdsmi_get_temp_metric(device->processor, sensor, metric, &value));
  if (value <= 0 || HIPIFY_SMI_ABSENT(value)) return HIPIFY_NVML_ERROR_NOT_SUPPORTED;
  *celsius = (unsigned)value;
  return HIPIFY_NVML_SUCCESS;
}

// The edge sensor is the nearest to NVML's. MI300 has only the hot spot. A reading and its thresholds
// must come from the same sensor, so the choice rests on the present reading alone.
static inline hipify_nvmlReturn_t hipify_nvml_die_degrees(hipify_nvmlDevice_t device,
                                                          amdsmi_temperature_metric_t metric,
                                                          unsigned* celsius) {
  unsigned edge;
  HIPIFY_NVML_TRY(hipify_nvml_check(device, celsius));
  int has_edge =
      hipify_nvml_degrees(device, HIPIFY_SMI_EDGE_SENSOR, AMDSMI_TEMP_CURRENT, &edge) == HIPIFY_NVML_SUCCESS;
  return hipify_nvml_degrees(device, has_edge ? HIPIFY_SMI_EDGE_SENSOR : HIPIFY_SMI_HOTSPOT_SENSOR, metric,
                             celsius);
}

static inline hipify_nvmlReturn_t hipify_nvmlDeviceGetTemperature(hipify_nvmlDevice_t device,
                                                                  hipify_nvmlTemperatureSensors_t sensor,
                                                                  unsigned* celsius) {
  return hipify_nvml_die_degrees(device, AMDSMI_TEMP_CURRENT,
                                 sensor == HIPIFY_NVML_TEMPERATURE_GPU ? celsius : NULL);
}

static inline hipify_nvmlReturn_t hipify_nvmlDeviceGetTemperatureV(hipify_nvmlDevice_t device,
                                                                   hipify_nvmlTemperature_t* reading) {
  unsigned celsius;
  HIPIFY_NVML_TRY(hipify_nvml_check(device, reading));
  if (reading->version != hipify_nvmlTemperature_v1) return HIPIFY_NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
  HIPIFY_NVML_TRY(hipify_nvmlDeviceGetTemperature(device, reading->sensorType, &celsius));
  reading->temperature = (int)celsius;
  return HIPIFY_NVML_SUCCESS;
}

static inline hipify_nvmlReturn_t hipify_nvmlDeviceGetTemperatureThreshold(
    hipify_nvmlDevice_t device, hipify_nvmlTemperatureThresholds_t threshold, unsigned* celsius) {
  HIPIFY_NVML_TRY(hipify_nvml_check(device, celsius));
  switch (threshold) {
    case HIPIFY_NVML_TEMPERATURE_THRESHOLD_SHUTDOWN:
      return hipify_nvml_die_degrees(device, AMDSMI_TEMP_EMERGENCY, celsius);
    case HIPIFY_NVML_TEMPERATURE_THRESHOLD_SLOWDOWN:
    case HIPIFY_NVML_TEMPERATURE_THRESHOLD_GPU_MAX:
      return hipify_nvml_die_degrees(device, AMDSMI_TEMP_CRITICAL, celsius);
    case HIPIFY_NVML_TEMPERATURE_THRESHOLD_MEM_MAX:
      return hipify_nvml_degrees(device, HIPIFY_SMI_MEMORY_SENSOR, AMDSMI_TEMP_CRITICAL, celsius);
  }
  return HIPIFY_NVML_ERROR_NOT_SUPPORTED;
}

static inline hipify_nvmlReturn_t hipify_nvmlDeviceGetFanSpeed_v2(hipify_nvmlDevice_t device, unsigned fan,
                                                                  unsigned* percent) {
  int64_t speed;
  uint64_t most;
  HIPIFY_NVML_TRY(hipify_nvml_check(device, percent));
  HIPIFY_SMI_TRY(amdsmi_get_gpu_fan_speed(device->processor, fan, &speed));
  HIPIFY_SMI_TRY(amdsmi_get_gpu_fan_speed_max(device->processor, fan, &most));
  if (speed < 0 || !most) return HIPIFY_NVML_ERROR_NOT_SUPPORTED;
  *percent = (unsigned)(((uint64_t)speed * 100 + most / 2) / most);
  return HIPIFY_NVML_SUCCESS;
}

static inline hipify_nvmlReturn_t hipify_nvmlDeviceGetFanSpeed(hipify_nvmlDevice_t device,
                                                               unsigned* percent) {
  return hipify_nvmlDeviceGetFanSpeed_v2(device, 0, percent);
}

#endif
