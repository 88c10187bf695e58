// The driver API's contexts. HIP has one for each device, and doesn't go back to the last when one is popped.
#ifndef HIPIFY_HOST_API_DRIVER_CONTEXTS_H
#define HIPIFY_HOST_API_DRIVER_CONTEXTS_H

#include "default_streams.h"
#include "deprecated.h"

enum { HIPIFY_MOST_CONTEXTS = 64 };

// The current context is that of the thread's device, which the runtime API may change too.
struct hipify_context_stack {
  int depth, below[HIPIFY_MOST_CONTEXTS];  // the devices to go back to, or -1 for no context
  int is_cleared, cleared_on;              // there is no current context, until the device changes
  int was_set;
};
HIPIFY_PROCESS_WIDE __thread struct hipify_context_stack hipify_contexts;

// What HIP doesn't keep of each device's context.
struct hipify_context_state {
  unsigned flags;
  int retained;
};
HIPIFY_PROCESS_WIDE struct hipify_context_state hipify_context_states[HIPIFY_MOST_CONTEXTS];

static inline struct hipify_context_state* hipify_state_of(int device) {
  int count = 0;
  (void)hipGetDeviceCount(&count);
  return device >= 0 && device < count && device < HIPIFY_MOST_CONTEXTS ? &hipify_context_states[device] : NULL;
}

// -1 if there is no current context.
static inline int hipify_current_device(void) {
  int device = -1;
  (void)hipGetDevice(&device);
  return hipify_contexts.is_cleared && hipify_contexts.cleared_on == device ? -1 : device;
}

// -1 if it is no context.
static inline int hipify_device_of_context(hipCtx_t context) {
  for (int device = 0; hipify_state_of(device); ++device) {
    hipCtx_t primary;
    if (hipDevicePrimaryCtxRetain(&primary, device) == hipSuccess && primary == context) return device;
  }
  return -1;
}

static inline hipError_t hipify_make_current(int device) {
  hipify_contexts.was_set = 1, hipify_contexts.is_cleared = device < 0;
  return device < 0 ? hipGetDevice(&hipify_contexts.cleared_on) : hipSetDevice(device);
}

static inline hipError_t hipify_push_device(int device, int below) {
  if (hipify_contexts.depth == HIPIFY_MOST_CONTEXTS) return hipErrorOutOfMemory;
  hipify_contexts.below[hipify_contexts.depth++] = below;
  return hipify_make_current(device);
}

static inline hipError_t hipify_DrvCtxGetCurrent(hipCtx_t* context) {
  if (!context) return hipErrorInvalidValue;
  const int device = hipify_current_device();
  *context = NULL;
  return device < 0 ? hipSuccess : hipDevicePrimaryCtxRetain(context, device);
}

static inline hipError_t hipify_DrvCtxPushCurrent(hipCtx_t context) {
  const int device = hipify_device_of_context(context);
  if (device < 0) return context ? hipErrorInvalidContext : hipErrorInvalidValue;
  return hipify_push_device(device, hipify_current_device());
}

static inline hipError_t hipify_DrvCtxPopCurrent(hipCtx_t* popped) {
  if (hipify_current_device() < 0 && !hipify_contexts.depth) return hipErrorInvalidContext;
  if (popped) (void)hipify_DrvCtxGetCurrent(popped);
  return hipify_make_current(hipify_contexts.depth ? hipify_contexts.below[--hipify_contexts.depth] : -1);
}

static inline hipError_t hipify_DrvCtxSetCurrent(hipCtx_t context) {
  if (!context) return hipify_contexts.depth ? hipify_DrvCtxPopCurrent(NULL) : hipify_make_current(-1);
  const int device = hipify_device_of_context(context);
  return device < 0 ? hipErrorInvalidContext : hipify_make_current(device);
}

static inline hipError_t hipify_DrvDevicePrimaryCtxSetFlags(hipDevice_t device, unsigned flags) {
  if (!hipify_state_of(device)) return hipErrorInvalidDevice;
  int current;
  hipError_t status = hipGetDevice(&current);
  if (status == hipSuccess) status = hipSetDevice(device);
  if (status != hipSuccess) return status;
  status = hipSetDeviceFlags(flags & hipDeviceScheduleMask);
  if (status == hipSuccess) hipify_state_of(device)->flags = flags;
  (void)hipSetDevice(current);
  return status;
}

static inline hipError_t hipify_DrvCtxCreate_v2(hipCtx_t* context, unsigned flags, hipDevice_t device) {
  hipError_t status = hipify_DrvDevicePrimaryCtxSetFlags(device, flags);
  if (status == hipSuccess) status = hipDevicePrimaryCtxRetain(context, device);
  // A thread that starts with a context of its own had none before.
  return status == hipSuccess ? hipify_push_device(device, hipify_contexts.was_set ? hipify_current_device() : -1) : status;
}

// Execution affinity and graphics sharing, which HIP doesn't have.
typedef struct hipify_DrvCtxCreateParams {
  void* execAffinityParams;
  int numExecAffinityParams;
  void* cigParams;
} hipify_DrvCtxCreateParams;

static inline hipError_t hipify_DrvCtxCreate(hipCtx_t* context, hipify_DrvCtxCreateParams* parameters,
                                             unsigned flags, hipDevice_t device) {
  if (parameters && (parameters->execAffinityParams || parameters->cigParams)) return hipErrorNotSupported;
  return hipify_DrvCtxCreate_v2(context, flags, device);
}

// Its memory stays, since other contexts of the device are the same one.
static inline hipError_t hipify_DrvCtxDestroy(hipCtx_t context) {
  const int device = hipify_device_of_context(context);
  if (device < 0) return context ? hipErrorInvalidContext : hipErrorInvalidValue;
  return device == hipify_current_device() && hipify_contexts.depth ? hipify_DrvCtxPopCurrent(NULL) : hipSuccess;
}

static inline hipError_t hipify_DrvCtxGetFlags(unsigned* flags) {
  const struct hipify_context_state* state = hipify_state_of(hipify_current_device());
  if (!state || !flags) return state ? hipErrorInvalidValue : hipErrorInvalidContext;
  *flags = state->flags;
  return hipSuccess;
}

static inline hipError_t hipify_DrvCtxGetApiVersion(hipCtx_t context, unsigned* version) {
  if (context && hipify_device_of_context(context) < 0) return hipErrorInvalidContext;
  if (version) *version = 3020;  // as every CUDA since 3.2 says
  return version ? hipSuccess : hipErrorInvalidValue;
}

static inline hipError_t hipify_DrvDevicePrimaryCtxRetain(hipCtx_t* context, hipDevice_t device) {
  const hipError_t status = hipDevicePrimaryCtxRetain(context, device);
  if (status == hipSuccess && hipify_state_of(device)) __atomic_store_n(&hipify_state_of(device)->retained, 1, __ATOMIC_RELAXED);
  return status;
}

static inline hipError_t hipify_DrvDevicePrimaryCtxGetState(hipDevice_t device, unsigned* flags, int* active) {
  const struct hipify_context_state* state = hipify_state_of(device);
  const hipError_t status = state ? hipDevicePrimaryCtxGetState(device, flags, active) : hipErrorInvalidDevice;
  if (status == hipSuccess) *flags = state->flags, *active |= __atomic_load_n(&state->retained, __ATOMIC_RELAXED);
  return status;
}

static inline hipError_t hipify_DrvStreamGetCtx(hipStream_t stream, hipCtx_t* context) {
  hipDevice_t device;
  const hipError_t status = hipStreamGetDevice(stream, &device);
  return status == hipSuccess ? hipDevicePrimaryCtxRetain(context, device) : status;
}

// HIP's own two succeed, and do nothing.
static inline hipError_t hipify_DrvCtxEnablePeerAccess(hipCtx_t peer, unsigned flags) {
  const int device = hipify_device_of_context(peer);
  return device == hipify_current_device() ? hipErrorPeerAccessUnsupported : hipDeviceEnablePeerAccess(device, flags);
}

static inline hipError_t hipify_DrvCtxDisablePeerAccess(hipCtx_t peer) {
  const int device = hipify_device_of_context(peer);
  return device == hipify_current_device() ? hipErrorPeerAccessNotEnabled : hipDeviceDisablePeerAccess(device);
}

#endif
