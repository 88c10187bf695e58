// The settings with which NVIDIA's libraries may emulate a precision. On ROCm they have no effect.
#ifndef HIPIFY_HOST_API_EMULATION_H
#define HIPIFY_HOST_API_EMULATION_H

typedef enum hipify_EmulationStrategy_t {
  HIPIFY_EMULATION_STRATEGY_DEFAULT,
  HIPIFY_EMULATION_STRATEGY_PERFORMANT,
  HIPIFY_EMULATION_STRATEGY_EAGER
} hipify_EmulationStrategy_t;

typedef enum hipify_EmulationMantissaControl_t {
  HIPIFY_EMULATION_MANTISSA_CONTROL_DYNAMIC,
  HIPIFY_EMULATION_MANTISSA_CONTROL_FIXED
} hipify_EmulationMantissaControl_t;

typedef enum hipify_EmulationSpecialValuesSupport_t {
  HIPIFY_EMULATION_SPECIAL_VALUES_SUPPORT_NONE,
  HIPIFY_EMULATION_SPECIAL_VALUES_SUPPORT_INFINITY,
  HIPIFY_EMULATION_SPECIAL_VALUES_SUPPORT_NAN,
  HIPIFY_EMULATION_SPECIAL_VALUES_SUPPORT_DEFAULT = 0xFFFF
} hipify_EmulationSpecialValuesSupport_t;

#endif
