// Macros of the toolkit's headers that HIP lacks. Nothing of HIP is included.
#ifndef HIPIFY_HOST_API_MACROS_H
#define HIPIFY_HOST_API_MACROS_H

// CUDART_CB, CUDAAPI and the like name a calling convention on Windows, and nothing elsewhere.
#define HIPIFY_CALL

#define hipify_SharedmemCarveoutDefault (-1)
#define hipify_SharedmemCarveoutMaxL1 0
#define hipify_SharedmemCarveoutMaxShared 100

#endif
