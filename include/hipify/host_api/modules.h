// Loads the text that `hipify-rs nvcc -ptx` writes, which is a code object in base64, and names NVIDIA's own code.
#ifndef HIPIFY_HOST_API_MODULES_H
#define HIPIFY_HOST_API_MODULES_H

#include "common.h"

#include <stdio.h>
#include <stdlib.h>

// The text starts with this and the object's size. The next line is a comment, and base64 follows it.
#define HIPIFY_MODULE_MARK "// hipify-rs code object, format 1, bytes "

static inline int hipify_module_is_text(const void* image) {
  return image && strncmp((const char*)image, HIPIFY_MODULE_MARK, sizeof HIPIFY_MODULE_MARK - 1) == 0;
}

static inline hipError_t hipify_module_refuse_nvidias(const void* image) {
  const char* bytes = (const char*)image;
  if (!bytes) return hipSuccess;
  const char* first = bytes + strspn(bytes, " \t\r\n");
  const int is_ptx = strncmp(first, "//", 2) == 0 || strncmp(first, "/*", 2) == 0 || strncmp(first, ".version", 8) == 0;
  const int is_cubin = strncmp(bytes, "\177ELF", 4) == 0 && (unsigned char)bytes[18] == 190;
  if (!is_ptx && !is_cubin && strncmp(bytes, "\120\355\125\272", 4) != 0) return hipSuccess;
  fprintf(stderr, "hipify-rs: this module is %s, which AMD GPUs can't run; compile its CUDA source with hipify-rs's nvcc\n",
          is_ptx ? "PTX" : "machine code for NVIDIA GPUs");
  return is_ptx ? hipErrorInvalidKernelFile : hipErrorNoBinaryForGpu;
}

// Leaves *decoded null for an image that HIP takes as it is. The caller frees it.
static inline hipError_t hipify_module_decode(const void* image, unsigned char** decoded) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  *decoded = NULL;
  if (!hipify_module_is_text(image)) return hipify_module_refuse_nvidias(image);
  const char* next = (const char*)image + sizeof HIPIFY_MODULE_MARK - 1;
  const size_t size = (size_t)strtoull(next, NULL, 10);
  for (int lines = 0; lines < 2 && *next; ++next) lines += *next == '\n';
  unsigned char* bytes = size ? (unsigned char*)malloc(size) : NULL;
  if (!bytes) return hipErrorInvalidImage;
  unsigned char values[256];
  memset(values, 64, sizeof values);
  for (unsigned char value = 0; value < 64; ++value) values[(unsigned char)digits[value]] = value;
  size_t count = 0;
  for (unsigned held = 0, bits = 0; count < size; ++next) {
    if (*next == '\n' || *next == '\r') continue;
    if (values[(unsigned char)*next] == 64) break;
    held = held << 6 | values[(unsigned char)*next], bits += 6;
    if (bits >= 8) bytes[count++] = (unsigned char)(held >> (bits -= 8));
  }
  if (count == size) *decoded = bytes;
  else free(bytes);
  return count == size ? hipSuccess : hipErrorInvalidImage;
}

// The same for a file. HIP reports one that can't be read.
static inline hipError_t hipify_module_decode_file(const char* path, unsigned char** decoded) {
  FILE* file = path ? fopen(path, "rb") : NULL;
  const long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  char* text = size > 0 && size < 0x7fffffff ? (char*)calloc((size_t)size + 64, 1) : NULL;
  const int is_read = text && fseek(file, 0, SEEK_SET) == 0 && fread(text, (size_t)size, 1, file) == 1;
  const hipError_t status = hipify_module_decode(is_read ? text : NULL, decoded);
  free(text);
  if (file) fclose(file);
  return status;
}

static inline hipError_t hipify_DrvModuleLoadData(hipModule_t* module, const void* image) {
  unsigned char* decoded;
  hipError_t status = hipify_module_decode(image, &decoded);
  if (status == hipSuccess) status = hipModuleLoadData(module, decoded ? decoded : image);
  free(decoded);
  return status;
}

static inline hipError_t hipify_DrvModuleLoadDataEx(hipModule_t* module, const void* image, unsigned count,
                                                    hipJitOption* options, void** values) {
  unsigned char* decoded;
  hipError_t status = hipify_module_decode(image, &decoded);
  if (status == hipSuccess) status = hipModuleLoadDataEx(module, decoded ? decoded : image, count, options, values);
  free(decoded);
  return status;
}

static inline hipError_t hipify_DrvModuleLoad(hipModule_t* module, const char* path) {
  unsigned char* decoded;
  hipError_t status = hipify_module_decode_file(path, &decoded);
  if (status == hipSuccess) status = decoded ? hipModuleLoadData(module, decoded) : hipModuleLoad(module, path);
  free(decoded);
  return status;
}

// HIP reads a library's code when a kernel is first asked for, so what was decoded is never freed.
#if HIPIFY_ROCM_AT_LEAST(7, 1)
static inline hipError_t hipify_DrvLibraryLoadData(hipLibrary_t* library, const void* image, hipJitOption* jit,
                                                   void** jit_values, unsigned jit_count, hipLibraryOption* options,
                                                   void** values, unsigned count) {
  unsigned char* decoded;
  const hipError_t status = hipify_module_decode(image, &decoded);
  if (status != hipSuccess) return status;
  return hipLibraryLoadData(library, decoded ? decoded : image, jit, jit_values, jit_count, options, values, count);
}

static inline hipError_t hipify_DrvLibraryLoadFromFile(hipLibrary_t* library, const char* path, hipJitOption* jit,
                                                       void** jit_values, unsigned jit_count,
                                                       hipLibraryOption* options, void** values, unsigned count) {
  unsigned char* decoded;
  const hipError_t status = hipify_module_decode_file(path, &decoded);
  if (status != hipSuccess) return status;
  if (decoded) return hipLibraryLoadData(library, decoded, jit, jit_values, jit_count, options, values, count);
  return hipLibraryLoadFromFile(library, path, jit, jit_values, jit_count, options, values, count);
}

#define hipify_LibraryLoadData hipify_DrvLibraryLoadData
#define hipify_LibraryLoadFromFile hipify_DrvLibraryLoadFromFile
#endif

#endif
