// NVTX's names for devices and streams, of the runtime and the driver interface alike.
#ifndef HIPIFY_NVTX_RESOURCES_H
#define HIPIFY_NVTX_RESOURCES_H

#include "../toolkit.h"

#include <hip/hip_runtime_api.h>

#include "../nvtx.h"

static inline void hipify_nvtxNameCudaDeviceA(int device, const char* name) {
  if (name) (void)HIPIFY_NVTX_CALL(NameHipDevice, (name, device), 0);
}

static inline void hipify_nvtxNameCudaDeviceW(int device, const wchar_t* name) {
  hipify_nvtx_label label;
  hipify_nvtxNameCudaDeviceA(device, hipify_nvtx_narrow(&label, name));
}

static inline void hipify_nvtxNameCudaStreamA(hipStream_t stream, const char* name) {
  if (name) (void)HIPIFY_NVTX_CALL(NameHipStream, (name, stream), 0);
}

static inline void hipify_nvtxNameCudaStreamW(hipStream_t stream, const wchar_t* name) {
  hipify_nvtx_label label;
  hipify_nvtxNameCudaStreamA(stream, hipify_nvtx_narrow(&label, name));
}

// ROCTx has no names for events or contexts. Each use gets a warning.
static inline void hipify_nvtxNameCudaEventA(hipEvent_t event, const char* name) { (void)event, (void)name; }
static inline void hipify_nvtxNameCudaEventW(hipEvent_t event, const wchar_t* name) {
  (void)event, (void)name;
}
static inline void hipify_nvtxNameCuContextA(hipCtx_t context, const char* name) {
  (void)context, (void)name;
}
static inline void hipify_nvtxNameCuContextW(hipCtx_t context, const wchar_t* name) {
  (void)context, (void)name;
}

#define hipify_nvtxNameCuContext hipify_nvtxNameCuContextA
#define hipify_nvtxNameCuDevice hipify_nvtxNameCudaDeviceA
#define hipify_nvtxNameCuDeviceA hipify_nvtxNameCudaDeviceA
#define hipify_nvtxNameCuDeviceW hipify_nvtxNameCudaDeviceW
#define hipify_nvtxNameCuEvent hipify_nvtxNameCudaEventA
#define hipify_nvtxNameCuEventA hipify_nvtxNameCudaEventA
#define hipify_nvtxNameCuEventW hipify_nvtxNameCudaEventW
#define hipify_nvtxNameCuStream hipify_nvtxNameCudaStreamA
#define hipify_nvtxNameCuStreamA hipify_nvtxNameCudaStreamA
#define hipify_nvtxNameCuStreamW hipify_nvtxNameCudaStreamW
#define hipify_nvtxNameCudaDevice hipify_nvtxNameCudaDeviceA
#define hipify_nvtxNameCudaEvent hipify_nvtxNameCudaEventA
#define hipify_nvtxNameCudaStream hipify_nvtxNameCudaStreamA

#endif
