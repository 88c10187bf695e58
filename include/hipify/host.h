// Lets gcc or a C compiler read HIP's headers, which refuse a host compiler that names no platform.
#ifndef HIPIFY_HOST_H
#define HIPIFY_HOST_H

#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_NVIDIA__)
#define __HIP_PLATFORM_AMD__ 1
#endif

// A build may ask for a default stream for each thread by CUDA's macro.
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) && !defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
#define HIP_API_PER_THREAD_DEFAULT_STREAM 1
#endif

#endif
