// Calls that take a variable of the device. HIP's refuse hipMemcpyDefault and __managed__ variables.
#ifndef HIPIFY_HOST_API_SYMBOLS_H
#define HIPIFY_HOST_API_SYMBOLS_H

#include "common.h"

#ifdef __cplusplus
// A variable stands for its own address. A `const void*` is the address already, as in the C functions.
extern "C++" struct hipify_symbol {
  template <class T> hipify_symbol(const T& variable) : address((const void*)&variable), size(size_of<T>(0)) {}
  hipify_symbol(const void* known) : address(known), size(0) {}
  operator const void*() const { return address; }
  const void* address;
  size_t size;  // 0 if it isn't known

  template <class T> static size_t size_of(char (*)[sizeof(T) != 0]) { return sizeof(T); }
  template <class T> static size_t size_of(...) { return 0; }
};
#else
typedef const void* hipify_symbol;
#endif

// A __managed__ variable has pages of its own, of which HIP knows nothing until a kernel has been launched.
static inline hipError_t hipify_find_symbol(hipify_symbol symbol, size_t offset, size_t size, void** place,
                                            size_t* whole) {
  const void* const name = symbol;
  const hipError_t before = hipPeekAtLastError();
  hipError_t status = hipGetSymbolAddress(place, name);
  if (status == hipSuccess) status = hipGetSymbolSize(whole, name);
#ifdef __cplusplus
  if (status == hipErrorInvalidSymbol && symbol.size && (uintptr_t)name % 4096 == 0) {
    *place = (void*)name, *whole = symbol.size;
    status = hipify_forget_failure(before);
  }
#endif
  (void)before;
  if (status != hipSuccess) return status;
  *place = (char*)*place + offset;
  return offset <= *whole && size <= *whole - offset ? hipSuccess : hipErrorInvalidValue;
}

static inline hipError_t hipify_get_symbol_address(void** place, hipify_symbol symbol) {
  size_t whole;
  return place ? hipify_find_symbol(symbol, 0, 0, place, &whole) : hipErrorInvalidValue;
}

static inline hipError_t hipify_get_symbol_size(size_t* whole, hipify_symbol symbol) {
  void* place;
  return whole ? hipify_find_symbol(symbol, 0, 0, &place, whole) : hipErrorInvalidValue;
}

// Copies between a symbol and other memory: at once, or in a stream's order if one is given.
static inline hipError_t hipify_copy_symbol(hipify_symbol symbol, size_t offset, void* other, size_t size, int inwards,
                                            hipMemcpyKind kind, const hipStream_t* stream) {
  if (!size) return hipSuccess;
  if (kind == hipMemcpyHostToHost || kind == (inwards ? hipMemcpyDeviceToHost : hipMemcpyHostToDevice)) {
    return hipErrorInvalidMemcpyDirection;
  }
  void* place;
  size_t whole;
  const hipError_t status = hipify_find_symbol(symbol, offset, size, &place, &whole);
  if (status != hipSuccess) return status;
  void *const to = inwards ? place : other, *const from = inwards ? other : place;
  return stream ? hipMemcpyAsync(to, from, size, kind, *stream) : hipMemcpy(to, from, size, kind);
}

static inline hipError_t hipify_copy_to_symbol(hipify_symbol to, const void* from, size_t size,
                                               size_t offset HIPIFY_DEFAULT(0),
                                               hipMemcpyKind kind HIPIFY_DEFAULT(hipMemcpyHostToDevice)) {
  return hipify_copy_symbol(to, offset, (void*)from, size, 1, kind, NULL);
}

static inline hipError_t hipify_copy_from_symbol(void* to, hipify_symbol from, size_t size,
                                                 size_t offset HIPIFY_DEFAULT(0),
                                                 hipMemcpyKind kind HIPIFY_DEFAULT(hipMemcpyDeviceToHost)) {
  return hipify_copy_symbol(from, offset, to, size, 0, kind, NULL);
}

static inline hipError_t hipify_MemcpyToSymbolAsync(hipify_symbol to, const void* from, size_t size,
                                                    size_t offset HIPIFY_DEFAULT(0),
                                                    hipMemcpyKind kind HIPIFY_DEFAULT(hipMemcpyHostToDevice),
                                                    hipStream_t stream HIPIFY_DEFAULT(0)) {
  return hipify_copy_symbol(to, offset, (void*)from, size, 1, kind, &stream);
}

static inline hipError_t hipify_MemcpyFromSymbolAsync(void* to, hipify_symbol from, size_t size,
                                                      size_t offset HIPIFY_DEFAULT(0),
                                                      hipMemcpyKind kind HIPIFY_DEFAULT(hipMemcpyDeviceToHost),
                                                      hipStream_t stream HIPIFY_DEFAULT(0)) {
  return hipify_copy_symbol(from, offset, to, size, 0, kind, &stream);
}

#undef hipMemcpyToSymbol
#undef hipMemcpyFromSymbol
#define hipMemcpyToSymbol hipify_copy_to_symbol
#define hipMemcpyFromSymbol hipify_copy_from_symbol
#define hipGetSymbolAddress hipify_get_symbol_address
#define hipGetSymbolSize hipify_get_symbol_size

#endif
