// The driver API's fills, with device pointers as integers. Counts are in words, and pitches in bytes.
#ifndef HIPIFY_HOST_API_DRIVER_FILL_H
#define HIPIFY_HOST_API_DRIVER_FILL_H

#include "box_fills.h"
#include "device_pointer.h"

static inline hipError_t hipify_DrvMemsetD8(hipify_DrvDeviceptr start, unsigned char word, size_t count) {
  return hipMemsetD8((void*)start, word, count);
}

static inline hipError_t hipify_DrvMemsetD16(hipify_DrvDeviceptr start, unsigned short word, size_t count) {
  return hipMemsetD16((void*)start, word, count);
}

static inline hipError_t hipify_DrvMemsetD32(hipify_DrvDeviceptr start, unsigned word, size_t count) {
  return hipMemsetD32((void*)start, (int)word, count);
}

static inline hipError_t hipify_DrvMemsetD8Async(hipify_DrvDeviceptr start, unsigned char word, size_t count,
                                                 hipStream_t stream) {
  return count ? hipMemsetD8Async((void*)start, word, count, stream) : hipSuccess;
}

static inline hipError_t hipify_DrvMemsetD16Async(hipify_DrvDeviceptr start, unsigned short word, size_t count,
                                                  hipStream_t stream) {
  return count ? hipMemsetD16Async((void*)start, word, count, stream) : hipSuccess;
}

static inline hipError_t hipify_DrvMemsetD32Async(hipify_DrvDeviceptr start, unsigned word, size_t count,
                                                  hipStream_t stream) {
  return count ? hipMemsetD32Async((void*)start, (int)word, count, stream) : hipSuccess;
}

static inline hipError_t hipify_DrvMemsetD2D8(hipify_DrvDeviceptr start, size_t pitch, unsigned char word,
                                              size_t width, size_t height) {
  return hipMemset2D((void*)start, pitch, word, width, height);
}

static inline hipError_t hipify_DrvMemsetD2D8Async(hipify_DrvDeviceptr start, size_t pitch, unsigned char word,
                                                   size_t width, size_t height, hipStream_t stream) {
  return hipMemset2DAsync((void*)start, pitch, word, width, height, stream);
}

// Fills of a rectangle with wider words go row by row, which works on every release.
#define HIPIFY_FILL_ROWS(fill, ...)                                     \
  hipError_t status = hipSuccess;                                       \
  for (size_t row = 0; row < height && status == hipSuccess; ++row) {   \
    status = fill(start + row * pitch, __VA_ARGS__);                    \
  }                                                                     \
  return status

static inline hipError_t hipify_DrvMemsetD2D16(hipify_DrvDeviceptr start, size_t pitch, unsigned short word,
                                               size_t width, size_t height) {
  HIPIFY_FILL_ROWS(hipify_DrvMemsetD16, word, width);
}

static inline hipError_t hipify_DrvMemsetD2D32(hipify_DrvDeviceptr start, size_t pitch, unsigned word, size_t width,
                                               size_t height) {
  HIPIFY_FILL_ROWS(hipify_DrvMemsetD32, word, width);
}

static inline hipError_t hipify_DrvMemsetD2D16Async(hipify_DrvDeviceptr start, size_t pitch, unsigned short word,
                                                    size_t width, size_t height, hipStream_t stream) {
  HIPIFY_FILL_ROWS(hipify_DrvMemsetD16Async, word, width, stream);
}

static inline hipError_t hipify_DrvMemsetD2D32Async(hipify_DrvDeviceptr start, size_t pitch, unsigned word,
                                                    size_t width, size_t height, hipStream_t stream) {
  HIPIFY_FILL_ROWS(hipify_DrvMemsetD32Async, word, width, stream);
}

#undef HIPIFY_FILL_ROWS

#endif
