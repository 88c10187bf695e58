// Why the clocks are lower than they could be.
#ifndef HIPIFY_NVML_THROTTLING_H
#define HIPIFY_NVML_THROTTLING_H

#include "session.h"

#define hipify_nvmlClocksEventReasonNone 0x0LL
#define hipify_nvmlClocksEventReasonGpuIdle 0x1LL
#define hipify_nvmlClocksEventReasonApplicationsClocksSetting 0x2LL
#define hipify_nvmlClocksEventReasonSwPowerCap 0x4LL
#define hipify_nvmlClocksThrottleReasonHwSlowdown 0x8LL
#define hipify_nvmlClocksEventReasonSyncBoost 0x10LL
#define hipify_nvmlClocksEventReasonSwThermalSlowdown 0x20LL
#define hipify_nvmlClocksThrottleReasonHwThermalSlowdown 0x40LL
#define hipify_nvmlClocksThrottleReasonHwPowerBrakeSlowdown 0x80LL
#define hipify_nvmlClocksEventReasonDisplayClockSetting 0x100LL
#define hipify_nvmlClocksEventReasonBoardLimit 0x200LL
#define hipify_nvmlClocksEventReasonReliability 0x400LL
#define hipify_nvmlClocksEventReasonAll 0x7ffLL

#define hipify_nvmlClocksThrottleReasonNone hipify_nvmlClocksEventReasonNone
#define hipify_nvmlClocksThrottleReasonGpuIdle hipify_nvmlClocksEventReasonGpuIdle
#define hipify_nvmlClocksThrottleReasonApplicationsClocksSetting hipify_nvmlClocksEventReasonApplicationsClocksSetting
#define hipify_nvmlClocksThrottleReasonUserDefinedClocks hipify_nvmlClocksEventReasonApplicationsClocksSetting
#define hipify_nvmlClocksThrottleReasonSwPowerCap hipify_nvmlClocksEventReasonSwPowerCap
#define hipify_nvmlClocksThrottleReasonSyncBoost hipify_nvmlClocksEventReasonSyncBoost
#define hipify_nvmlClocksThrottleReasonSwThermalSlowdown hipify_nvmlClocksEventReasonSwThermalSlowdown
#define hipify_nvmlClocksThrottleReasonDisplayClockSetting hipify_nvmlClocksEventReasonDisplayClockSetting
#define hipify_nvmlClocksThrottleReasonAll hipify_nvmlClocksEventReasonAll

static inline unsigned long long hipify_nvml_limiters(int power, int heat, int heat_signal) {
  const long long by_signal =
      hipify_nvmlClocksThrottleReasonHwSlowdown | hipify_nvmlClocksThrottleReasonHwThermalSlowdown;
  return (power ? hipify_nvmlClocksEventReasonSwPowerCap : 0) |
         (heat ? hipify_nvmlClocksEventReasonSwThermalSlowdown : 0) | (heat_signal ? by_signal : 0);
}

static inline hipify_nvmlReturn_t hipify_nvml_read_limiters(hipify_nvmlDevice_t device, unsigned long long* reasons) {
  amdsmi_gpu_metrics_t metrics;
  HIPIFY_SMI_TRY(amdsmi_get_gpu_metrics_info(device->processor, &metrics));
  // amdgpu's bits: 0 to 23 for power and current, 32 to 43 for temperatures, 44 to 47 for the board's hot signals.
  const uint64_t bits = metrics.indep_throttle_status;
  if (bits != UINT64_MAX) {
    *reasons = hipify_nvml_limiters((bits & 0xffffff) != 0, (bits >> 32 & 0xfff) != 0, (bits >> 44 & 0xf) != 0);
    return HIPIFY_NVML_SUCCESS;
  }
#if HIPIFY_SMI_GENERATION >= 25
  // MI300 has only counters, which AMD SMI reads twice, a tenth of a second apart.
  amdsmi_violation_status_t now;
  HIPIFY_SMI_TRY(amdsmi_get_violation_status(device->processor, &now));
  if (now.active_ppt_pwr == UINT8_MAX) return HIPIFY_NVML_ERROR_NOT_SUPPORTED;
  const int heat = now.active_socket_thrm == 1 || now.active_vr_thrm == 1 || now.active_hbm_thrm == 1;
  *reasons = hipify_nvml_limiters(now.active_ppt_pwr == 1, heat, now.active_prochot_thrm == 1);
  return HIPIFY_NVML_SUCCESS;
#else
  return HIPIFY_NVML_ERROR_NOT_SUPPORTED;
#endif
}

static inline hipify_nvmlReturn_t hipify_nvmlDeviceGetCurrentClocksEventReasons(hipify_nvmlDevice_t device,
                                                                                unsigned long long* reasons) {
  amdsmi_engine_usage_t usage;
  HIPIFY_NVML_TRY(hipify_nvml_check(device, reasons));
  HIPIFY_NVML_TRY(hipify_nvml_read_limiters(device, reasons));
  if (amdsmi_get_gpu_activity(device->processor, &usage) == AMDSMI_STATUS_SUCCESS && !usage.gfx_activity)
    *reasons |= hipify_nvmlClocksEventReasonGpuIdle;
  if (device->unlocked[0].high) *reasons |= hipify_nvmlClocksEventReasonApplicationsClocksSetting;
  return HIPIFY_NVML_SUCCESS;
}

static inline hipify_nvmlReturn_t hipify_nvmlDeviceGetSupportedClocksEventReasons(hipify_nvmlDevice_t device,
                                                                                  unsigned long long* reasons) {
  HIPIFY_NVML_TRY(hipify_nvml_check(device, reasons));
  HIPIFY_NVML_TRY(hipify_nvml_read_limiters(device, reasons));
  *reasons = hipify_nvml_limiters(1, 1, 1) | hipify_nvmlClocksEventReasonGpuIdle |
             hipify_nvmlClocksEventReasonApplicationsClocksSetting;
  return HIPIFY_NVML_SUCCESS;
}

static inline hipify_nvmlReturn_t hipify_nvmlDeviceGetCurrentClocksThrottleReasons(hipify_nvmlDevice_t device,
                                                                                   unsigned long long* reasons) {
  return hipify_nvmlDeviceGetCurrentClocksEventReasons(device, reasons);
}

static inline hipify_nvmlReturn_t hipify_nvmlDeviceGetSupportedClocksThrottleReasons(hipify_nvmlDevice_t device,
                                                                                     unsigned long long* reasons) {
  return hipify_nvmlDeviceGetSupportedClocksEventReasons(device, reasons);
}

#endif
