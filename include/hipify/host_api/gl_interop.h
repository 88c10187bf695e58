// cuda_gl_interop.h and cudaGL.h bring the runtime's and OpenGL's headers. HIP's equivalent brings neither.
#ifndef HIPIFY_HOST_API_GL_INTEROP_H
#define HIPIFY_HOST_API_GL_INTEROP_H

#include "common.h"

#if __has_include(<GL/gl.h>)
#include <GL/gl.h>
#endif
#include <hip/hip_gl_interop.h>

#endif
