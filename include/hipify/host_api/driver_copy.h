// The driver API's copies, with device pointers as integers.
#ifndef HIPIFY_HOST_API_DRIVER_COPY_H
#define HIPIFY_HOST_API_DRIVER_COPY_H

#include "common.h"
#include "device_pointer.h"

static inline hipError_t hipify_DrvMemcpy(hipify_DrvDeviceptr to, hipify_DrvDeviceptr from, size_t size) {
  return hipMemcpy((void*)to, (void*)from, size, hipMemcpyDefault);
}

static inline hipError_t hipify_DrvMemcpyHtoD(hipify_DrvDeviceptr to, const void* from, size_t size) {
  return hipMemcpyHtoD((void*)to, (void*)from, size);
}

static inline hipError_t hipify_DrvMemcpyDtoH(void* to, hipify_DrvDeviceptr from, size_t size) {
  return hipMemcpyDtoH(to, (void*)from, size);
}

static inline hipError_t hipify_DrvMemcpyDtoD(hipify_DrvDeviceptr to, hipify_DrvDeviceptr from, size_t size) {
  return hipMemcpyDtoD((void*)to, (void*)from, size);
}

static inline hipError_t hipify_DrvMemcpyPeer(hipify_DrvDeviceptr to, hipCtx_t to_context, hipify_DrvDeviceptr from,
                                              hipCtx_t from_context, size_t size) {
  (void)to_context, (void)from_context;  // the addresses say which devices they are on
  return hipMemcpy((void*)to, (void*)from, size, hipMemcpyDefault);
}

static inline hipError_t hipify_DrvMemcpyAsync(hipify_DrvDeviceptr to, hipify_DrvDeviceptr from, size_t size,
                                               hipStream_t stream) {
  return size ? hipMemcpyAsync((void*)to, (void*)from, size, hipMemcpyDefault, stream) : hipSuccess;
}

static inline hipError_t hipify_DrvMemcpyHtoDAsync(hipify_DrvDeviceptr to, const void* from, size_t size,
                                                   hipStream_t stream) {
  return size ? hipMemcpyHtoDAsync((void*)to, (void*)from, size, stream) : hipSuccess;
}

static inline hipError_t hipify_DrvMemcpyDtoHAsync(void* to, hipify_DrvDeviceptr from, size_t size,
                                                   hipStream_t stream) {
  return size ? hipMemcpyDtoHAsync(to, (void*)from, size, stream) : hipSuccess;
}

static inline hipError_t hipify_DrvMemcpyDtoDAsync(hipify_DrvDeviceptr to, hipify_DrvDeviceptr from, size_t size,
                                                   hipStream_t stream) {
  return size ? hipMemcpyDtoDAsync((void*)to, (void*)from, size, stream) : hipSuccess;
}

static inline hipError_t hipify_DrvMemcpyPeerAsync(hipify_DrvDeviceptr to, hipCtx_t to_context,
                                                   hipify_DrvDeviceptr from, hipCtx_t from_context, size_t size,
                                                   hipStream_t stream) {
  (void)to_context, (void)from_context;  // the addresses say which devices they are on
  return size ? hipMemcpyAsync((void*)to, (void*)from, size, hipMemcpyDefault, stream) : hipSuccess;
}

#if HIPIFY_ROCM_AT_LEAST(6, 2)
static inline hipError_t hipify_DrvMemcpyDtoA(hipArray_t to, size_t offset, hipify_DrvDeviceptr from, size_t size) {
  return hipMemcpyDtoA(to, offset, (void*)from, size);
}

static inline hipError_t hipify_DrvMemcpyAtoD(hipify_DrvDeviceptr to, hipArray_t from, size_t offset, size_t size) {
  return hipMemcpyAtoD((void*)to, from, offset, size);
}
#endif

// CUDA's descriptions of a copy. HIP's have pointers where these have integers.
typedef struct HIPIFY_DRV_MEMCPY2D {
  size_t srcXInBytes, srcY;
  hipMemoryType srcMemoryType;
  const void* srcHost;
  hipify_DrvDeviceptr srcDevice;
  hipArray_t srcArray;
  size_t srcPitch, dstXInBytes, dstY;
  hipMemoryType dstMemoryType;
  void* dstHost;
  hipify_DrvDeviceptr dstDevice;
  hipArray_t dstArray;
  size_t dstPitch, WidthInBytes, Height;
} HIPIFY_DRV_MEMCPY2D;

typedef struct HIPIFY_DRV_MEMCPY3D {
  size_t srcXInBytes, srcY, srcZ, srcLOD;
  hipMemoryType srcMemoryType;
  const void* srcHost;
  hipify_DrvDeviceptr srcDevice;
  hipArray_t srcArray;
  void* reserved0;
  size_t srcPitch, srcHeight, dstXInBytes, dstY, dstZ, dstLOD;
  hipMemoryType dstMemoryType;
  void* dstHost;
  hipify_DrvDeviceptr dstDevice;
  hipArray_t dstArray;
  void* reserved1;
  size_t dstPitch, dstHeight, WidthInBytes, Height, Depth;
} HIPIFY_DRV_MEMCPY3D;

#define HIPIFY_COPY_SIDE(to, from, side)             \
  to.side##XInBytes = from->side##XInBytes;          \
  to.side##Y = from->side##Y;                        \
  to.side##MemoryType = from->side##MemoryType;      \
  to.side##Host = from->side##Host;                  \
  to.side##Device = (void*)from->side##Device;       \
  to.side##Array = from->side##Array;                \
  to.side##Pitch = from->side##Pitch

#define HIPIFY_COPY_PLANE(to, from)      \
  HIPIFY_COPY_SIDE(to, from, src);       \
  HIPIFY_COPY_SIDE(to, from, dst);       \
  to.WidthInBytes = from->WidthInBytes;  \
  to.Height = from->Height

static inline hip_Memcpy2D hipify_hip_copy_2d(const HIPIFY_DRV_MEMCPY2D* copy) {
  hip_Memcpy2D converted;
  HIPIFY_COPY_PLANE(converted, copy);
  return converted;
}

static inline HIP_MEMCPY3D hipify_hip_copy_3d(const HIPIFY_DRV_MEMCPY3D* copy) {
  HIP_MEMCPY3D converted;
  HIPIFY_COPY_PLANE(converted, copy);
  converted.srcZ = copy->srcZ;
  converted.srcLOD = copy->srcLOD;
  converted.srcHeight = copy->srcHeight;
  converted.dstZ = copy->dstZ;
  converted.dstLOD = copy->dstLOD;
  converted.dstHeight = copy->dstHeight;
  converted.Depth = copy->Depth;
  return converted;
}

#undef HIPIFY_COPY_PLANE
#undef HIPIFY_COPY_SIDE

static inline hipError_t hipify_DrvMemcpy2D(const HIPIFY_DRV_MEMCPY2D* copy) {
  if (!copy) return hipErrorInvalidValue;
  const hip_Memcpy2D converted = hipify_hip_copy_2d(copy);
  return hipMemcpyParam2D(&converted);
}

static inline hipError_t hipify_DrvMemcpy2DUnaligned(const HIPIFY_DRV_MEMCPY2D* copy) {
  if (!copy) return hipErrorInvalidValue;
  const hip_Memcpy2D converted = hipify_hip_copy_2d(copy);
  return hipDrvMemcpy2DUnaligned(&converted);
}

static inline hipError_t hipify_DrvMemcpy2DAsync(const HIPIFY_DRV_MEMCPY2D* copy, hipStream_t stream) {
  if (!copy) return hipErrorInvalidValue;
  const hip_Memcpy2D converted = hipify_hip_copy_2d(copy);
  return hipMemcpyParam2DAsync(&converted, stream);
}

static inline hipError_t hipify_DrvMemcpy3D(const HIPIFY_DRV_MEMCPY3D* copy) {
  if (!copy) return hipErrorInvalidValue;
  const HIP_MEMCPY3D converted = hipify_hip_copy_3d(copy);
  return hipDrvMemcpy3D(&converted);
}

static inline hipError_t hipify_DrvMemcpy3DAsync(const HIPIFY_DRV_MEMCPY3D* copy, hipStream_t stream) {
  if (!copy) return hipErrorInvalidValue;
  const HIP_MEMCPY3D converted = hipify_hip_copy_3d(copy);
  return hipDrvMemcpy3DAsync(&converted, stream);
}

#endif
