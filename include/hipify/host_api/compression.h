// A request for compressible memory is a hint, which CUDA may also pass over. HIP has the field and ignores it.
#ifndef HIPIFY_HOST_API_COMPRESSION_H
#define HIPIFY_HOST_API_COMPRESSION_H

typedef enum hipify_DrvMemAllocationCompType {
  HIPIFY_DRV_MEM_ALLOCATION_COMP_NONE,
  HIPIFY_DRV_MEM_ALLOCATION_COMP_GENERIC
} hipify_DrvMemAllocationCompType;

#endif
