// NVML's monitoring and power control over AMD SMI, for C and C++. Link with -lamd_smi.
// Compiled as C with HIPIFY_NVML_LIBRARY defined, this file is libnvidia-ml.so.1: `hipify-rs nvml` does so.
#ifndef HIPIFY_NVML_H
#define HIPIFY_NVML_H

#include "nvml/affinity.h"
#include "nvml/clocks.h"
#include "nvml/exports.h"
#include "nvml/fields.h"
#include "nvml/identity.h"
#include "nvml/power.h"
#include "nvml/samples.h"
#include "nvml/sensors.h"
#include "nvml/session.h"
#include "nvml/throttling.h"

#endif
