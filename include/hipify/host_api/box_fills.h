// Fills of rows and boxes. HIP refuses empty rows under capture, and ignores the gaps between slices of whole rows.
#ifndef HIPIFY_HOST_API_BOX_FILLS_H
#define HIPIFY_HOST_API_BOX_FILLS_H

#include "common.h"

static inline hipError_t hipify_fill_rows_async(void* to, size_t pitch, int byte, size_t width, size_t height,
                                                hipStream_t stream HIPIFY_DEFAULT(0)) {
  return width && height ? hipMemset2DAsync(to, pitch, byte, width, height, stream) : hipSuccess;
}
#undef hipMemset2DAsync
#define hipMemset2DAsync hipify_fill_rows_async

// Makes each slice one row, where they have gaps between them and none within.
static inline void hipify_slices_as_rows(hipPitchedPtr* box, hipExtent* extent) {
  if (extent->width != box->pitch || extent->height >= box->ysize || extent->depth < 2) return;
  *box = make_hipPitchedPtr(box->ptr, box->pitch * box->ysize, box->pitch * box->ysize, extent->depth);
  *extent = make_hipExtent(extent->width * extent->height, extent->depth, 1);
}

static inline hipError_t hipify_fill_box(hipPitchedPtr box, int byte, hipExtent extent) {
  hipify_slices_as_rows(&box, &extent);
  return hipMemset3D(box, byte, extent);
}
#undef hipMemset3D
#define hipMemset3D hipify_fill_box

static inline hipError_t hipify_fill_box_async(hipPitchedPtr box, int byte, hipExtent extent,
                                               hipStream_t stream HIPIFY_DEFAULT(0)) {
  hipify_slices_as_rows(&box, &extent);
  return extent.width && extent.height && extent.depth ? hipMemset3DAsync(box, byte, extent, stream) : hipSuccess;
}
#undef hipMemset3DAsync
#define hipMemset3DAsync hipify_fill_box_async

#endif
