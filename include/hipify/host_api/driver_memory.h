// The driver API's allocations and queries, with device pointers as integers.
#ifndef HIPIFY_HOST_API_DRIVER_MEMORY_H
#define HIPIFY_HOST_API_DRIVER_MEMORY_H

#include "common.h"
#include "device_pointer.h"
#include "memory.h"

static inline hipError_t hipify_DrvMemAlloc(hipify_DrvDeviceptr* start, size_t size) {
  return hipMalloc((void**)start, size);
}

static inline hipError_t hipify_DrvMemAllocManaged(hipify_DrvDeviceptr* start, size_t size, unsigned flags) {
  return hipMallocManaged((void**)start, size, flags);
}

static inline hipError_t hipify_DrvMemAllocPitch(hipify_DrvDeviceptr* start, size_t* pitch, size_t width,
                                                 size_t height, unsigned element_size) {
  return hipMemAllocPitch((void**)start, pitch, width, height, element_size);
}

static inline hipError_t hipify_DrvMemAllocAsync(hipify_DrvDeviceptr* start, size_t size, hipStream_t stream) {
  return hipMallocAsync((void**)start, size, stream);
}

static inline hipError_t hipify_DrvMemAllocFromPoolAsync(hipify_DrvDeviceptr* start, size_t size, hipMemPool_t pool,
                                                         hipStream_t stream) {
  return hipMallocFromPoolAsync((void**)start, size, pool, stream);
}

static inline hipError_t hipify_DrvMemFree(hipify_DrvDeviceptr start) {
  return hipFree((void*)start);
}

static inline hipError_t hipify_DrvMemFreeAsync(hipify_DrvDeviceptr start, hipStream_t stream) {
  return hipFreeAsync((void*)start, stream);
}

static inline hipError_t hipify_DrvMemGetAddressRange(hipify_DrvDeviceptr* start, size_t* size,
                                                      hipify_DrvDeviceptr within) {
  void* unwanted_start;
  size_t unwanted_size;
  return hipMemGetAddressRange(start ? (void**)start : &unwanted_start, size ? size : &unwanted_size, (void*)within);
}

static inline hipError_t hipify_DrvMemHostGetDevicePointer(hipify_DrvDeviceptr* device, void* host, unsigned flags) {
  return hipHostGetDevicePointer((void**)device, host, flags);
}

static inline hipError_t hipify_DrvModuleGetGlobal(hipify_DrvDeviceptr* start, size_t* size, hipModule_t module,
                                                   const char* name) {
  return hipModuleGetGlobal((void**)start, size, module, name);
}

// HIP may ignore the alignment. An aligned place is then found within a larger reservation.
static inline hipError_t hipify_DrvMemAddressReserve(hipify_DrvDeviceptr* start, size_t size, size_t alignment,
                                                     hipify_DrvDeviceptr wanted, unsigned long long flags) {
  for (int attempt = 0; attempt < 8; ++attempt) {
    hipError_t status = hipMemAddressReserve((void**)start, size, alignment, (void*)wanted, flags);
    if (status != hipSuccess || !alignment || *start % alignment == 0) return status;
    status = hipMemAddressFree((void*)*start, size);
    if (status == hipSuccess) status = hipMemAddressReserve((void**)start, size + alignment, 0, NULL, flags);
    if (status == hipSuccess) status = hipMemAddressFree((void*)*start, size + alignment);
    if (status != hipSuccess) return status;
    wanted = (*start + alignment - 1) / alignment * alignment;
  }
  return hipErrorOutOfMemory;
}

static inline hipError_t hipify_DrvMemAddressFree(hipify_DrvDeviceptr start, size_t size) {
  return hipMemAddressFree((void*)start, size);
}

static inline hipError_t hipify_DrvMemMap(hipify_DrvDeviceptr start, size_t size, size_t offset,
                                          hipMemGenericAllocationHandle_t handle, unsigned long long flags) {
  return hipMemMap((void*)start, size, offset, handle, flags);
}

static inline hipError_t hipify_DrvMemUnmap(hipify_DrvDeviceptr start, size_t size) {
  return hipMemUnmap((void*)start, size);
}

static inline hipError_t hipify_DrvMemSetAccess(hipify_DrvDeviceptr start, size_t size,
                                                const hipMemAccessDesc* access, size_t count) {
  return hipMemSetAccess((void*)start, size, access, count);
}

static inline hipError_t hipify_DrvMemGetAccess(unsigned long long* flags, const hipMemLocation* location,
                                                hipify_DrvDeviceptr within) {
  return hipMemGetAccess(flags, location, (void*)within);
}

static inline hipError_t hipify_DrvMemPoolExportPointer(hipMemPoolPtrExportData* shared, hipify_DrvDeviceptr start) {
  return hipMemPoolExportPointer(shared, (void*)start);
}

static inline hipError_t hipify_DrvMemPoolImportPointer(hipify_DrvDeviceptr* start, hipMemPool_t pool,
                                                        hipMemPoolPtrExportData* shared) {
  return hipMemPoolImportPointer((void**)start, pool, shared);
}

static inline hipError_t hipify_DrvIpcGetMemHandle(hipIpcMemHandle_t* handle, hipify_DrvDeviceptr start) {
  return hipIpcGetMemHandle(handle, (void*)start);
}

static inline hipError_t hipify_DrvIpcOpenMemHandle(hipify_DrvDeviceptr* start, hipIpcMemHandle_t handle,
                                                    unsigned flags) {
  return hipIpcOpenMemHandle((void**)start, handle, flags);
}

static inline hipError_t hipify_DrvIpcCloseMemHandle(hipify_DrvDeviceptr start) {
  return hipIpcCloseMemHandle((void*)start);
}

static inline hipError_t hipify_DrvExternalMemoryGetMappedBuffer(hipify_DrvDeviceptr* start,
                                                                 hipExternalMemory_t memory,
                                                                 const hipExternalMemoryBufferDesc* part) {
  return hipExternalMemoryGetMappedBuffer((void**)start, memory, part);
}

static inline hipError_t hipify_DrvGraphicsResourceGetMappedPointer(hipify_DrvDeviceptr* start, size_t* size,
                                                                    hipGraphicsResource_t resource) {
  return hipGraphicsResourceGetMappedPointer((void**)start, size, resource);
}

static inline hipError_t hipify_DrvMemRangeGetAttribute(void* value, size_t value_size,
                                                        hipMemRangeAttribute attribute, hipify_DrvDeviceptr start,
                                                        size_t size) {
  return hipMemRangeGetAttribute(value, value_size, attribute, (void*)start, size);
}

static inline hipError_t hipify_DrvMemRangeGetAttributes(void** values, size_t* value_sizes,
                                                         hipMemRangeAttribute* attributes, size_t count,
                                                         hipify_DrvDeviceptr start, size_t size) {
  return hipify_MemRangeGetAttributes(values, value_sizes, attributes, count, (void*)start, size);
}

static inline hipError_t hipify_DrvStreamAttachMemAsync(hipStream_t stream, hipify_DrvDeviceptr start, size_t size,
                                                        unsigned flags) {
  return hipStreamAttachMemAsync(stream, (void*)start, size, flags);
}

static inline hipError_t hipify_DrvStreamWriteValue32(hipStream_t stream, hipify_DrvDeviceptr word, uint32_t value,
                                                      unsigned flags) {
  return hipStreamWriteValue32(stream, (void*)word, value, flags);
}

static inline hipError_t hipify_DrvStreamWaitValue32(hipStream_t stream, hipify_DrvDeviceptr word, uint32_t value,
                                                     unsigned flags) {
  return hipStreamWaitValue32(stream, (void*)word, value, flags, UINT32_MAX);
}

static inline hipError_t hipify_DrvStreamWriteValue64(hipStream_t stream, hipify_DrvDeviceptr word, uint64_t value,
                                                      unsigned flags) {
  return hipStreamWriteValue64(stream, (void*)word, value, flags);
}

static inline hipError_t hipify_DrvStreamWaitValue64(hipStream_t stream, hipify_DrvDeviceptr word, uint64_t value,
                                                     unsigned flags) {
  return hipStreamWaitValue64(stream, (void*)word, value, flags, UINT64_MAX);
}

#if HIPIFY_ROCM_AT_LEAST(7, 0)
static inline hipError_t hipify_DrvMemGetHandleForAddressRange(void* handle, hipify_DrvDeviceptr start, size_t size,
                                                               hipMemRangeHandleType type,
                                                               unsigned long long flags) {
  return hipMemGetHandleForAddressRange(handle, (void*)start, size, type, flags);
}
#endif

// CUDA 12 names a device by its number, CUDA 13 by a location.
#define hipify_DrvMemAdvise(start, ...) hipify_MemAdvise((const void*)(start), __VA_ARGS__)
#define hipify_DrvMemPrefetchAsync(start, ...) hipify_MemPrefetchAsync((const void*)(start), __VA_ARGS__)

#endif
