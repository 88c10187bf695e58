// libcudart: the runtime API with CUDA's numbers and structures, over HIP.

enum { NOT_SUPPORTED = 801 };

// A refusal that HIP never heard of, for cudaGetLastError.
static __thread int is_refused;

static int number_of(cudaError_t status) {
  EACH(cudaError) if ((int)status == NUMBER && status == MEMBER) return NUMBER;
  EACH(cudaError) if (status == MEMBER) return NUMBER;
  return 999;
}

static int answer(cudaError_t status) {
  is_refused |= status == cudaErrorNotSupported;
  return number_of(status);
}

static int last_error(cudaError_t status, int keeps) {
  const int number = status == cudaSuccess && is_refused ? NOT_SUPPORTED : number_of(status);
  is_refused &= keeps;
  return number;
}

static const char* error_name(int number) {
  EACH_OF_CUDA(cudaError) if (number == NUMBER) return "MEMBER";
  return "unrecognized error code";
}

static const char* error_string(int number) {
  EACH(cudaError) if (number == NUMBER) return cudaGetErrorString(MEMBER);
  return error_name(number);
}

static cudaError_t device_attribute(int* value, int number, int device) {
  if (number == 75) return capability(value, CAPABILITY_MAJOR, device);
  if (number == 76) return capability(value, CAPABILITY_MINOR, device);
  EACH(cudaDeviceAttr) if (number == NUMBER) return cudaDeviceGetAttribute(value, MEMBER, device);
  return cudaErrorNotSupported;
}

static cudaError_t get_limit(size_t* value, int number) {
  EACH(cudaLimit) if (number == NUMBER) return cudaDeviceGetLimit(value, MEMBER);
  return cudaErrorUnsupportedLimit;
}

static cudaError_t set_limit(int number, size_t value) {
  EACH(cudaLimit) if (number == NUMBER) return cudaDeviceSetLimit(MEMBER, value);
  return cudaErrorUnsupportedLimit;
}

static cudaError_t set_kernel_attribute(const void* kernel, int number, int value) {
  EACH(cudaFuncAttribute) if (number == NUMBER) return cudaFuncSetAttribute(kernel, MEMBER, value);
  return cudaErrorNotSupported;
}

// Each release of CUDA has its own layout. A field that HIP lacks is 0.
static cudaError_t properties(char* to, int release, int device) {
  struct cudaDeviceProp from;
  int lanes = 0;
  if (!to) return cudaErrorInvalidValue;
  cudaError_t status = cudaGetDeviceProperties(&from, device);
  if (status == cudaSuccess) status = cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, device);
  if (status != cudaSuccess) return status;
  EACH_LAYOUT if (release == RELEASE) memset(to, 0, NUMBER);
#define COPY(offset, field) memcpy(to + offset, &from.field, sizeof from.field)
#define SET(offset, value) memcpy(to + offset, &(int){value}, sizeof(int))
  EACH_FIELD if (release == RELEASE) COPY(NUMBER, MEMBER);
  EACH_FIELD(warpSize) if (release == RELEASE) SET(NUMBER, lanes);
  EACH_FIELD(major) if (release == RELEASE) SET(NUMBER, CAPABILITY_MAJOR);
  EACH_FIELD(minor) if (release == RELEASE) SET(NUMBER, CAPABILITY_MINOR);
  return cudaSuccess;
}

typedef struct {
  int x, y, z, w, kind;
} channel_format;

// These pass as they are.
EACH(cudaMemcpyKind) _Static_assert(MEMBER == NUMBER, "");
EACH(cudaFuncCache) _Static_assert(MEMBER == NUMBER, "");
EACH(cudaStreamCaptureMode) _Static_assert(MEMBER == NUMBER, "");
EACH(cudaStreamCaptureStatus) _Static_assert(MEMBER == NUMBER, "");

DEFINE(int, "cudaGetLastError", (void)) { return last_error(cudaGetLastError(), 0); }
DEFINE(int, "cudaPeekAtLastError", (void)) { return last_error(cudaPeekAtLastError(), 1); }
DEFINE(const char*, "cudaGetErrorName", (int number)) { return error_name(number); }
DEFINE(const char*, "cudaGetErrorString", (int number)) { return error_string(number); }
DEFINE(channel_format, "cudaCreateChannelDesc", (int x, int y, int z, int w, int kind)) { return (channel_format){x, y, z, w, kind}; }
EXPORT("cudaDriverGetVersion", (int* version), store(version, CUDART_VERSION))
EXPORT("cudaRuntimeGetVersion", (int* version), store(version, CUDART_VERSION))

// Devices. CUDA 13 gave the plain name of cudaGetDeviceProperties a new layout.
EXPORT("cudaGetDeviceCount", (int* count), cudaGetDeviceCount(count))
EXPORT("cudaGetDevice", (int* device), cudaGetDevice(device))
EXPORT("cudaSetDevice", (int device), cudaSetDevice(device))
EXPORT("cudaGetDeviceFlags", (unsigned* flags), cudaGetDeviceFlags(flags))
EXPORT("cudaSetDeviceFlags", (unsigned flags), cudaSetDeviceFlags(flags))
EXPORT("cudaGetDeviceProperties", (char* to, int device), properties(to, CUDART_VERSION >= 13000 ? 13 : 11, device))
EXPORT("cudaGetDeviceProperties_v2", (char* to, int device), properties(to, 12, device))
EXPORT("cudaDeviceGetAttribute", (int* value, int number, int device), device_attribute(value, number, device))
EXPORT("cudaDeviceGetLimit", (size_t* value, int number), get_limit(value, number))
EXPORT("cudaDeviceSetLimit", (int number, size_t value), set_limit(number, value))
EXPORT("cudaDeviceGetCacheConfig", (enum cudaFuncCache* preference), cudaDeviceGetCacheConfig(preference))
EXPORT("cudaDeviceSetCacheConfig", (enum cudaFuncCache preference), cudaDeviceSetCacheConfig(preference))
EXPORT("cudaDeviceGetPCIBusId", (char* id, int size, int device), cudaDeviceGetPCIBusId(id, size, device))
EXPORT("cudaDeviceGetByPCIBusId", (int* device, const char* id), cudaDeviceGetByPCIBusId(device, id))
EXPORT("cudaDeviceGetStreamPriorityRange", (int* least, int* greatest), cudaDeviceGetStreamPriorityRange(least, greatest))
EXPORT("cudaDeviceCanAccessPeer", (int* can, int device, int peer), cudaDeviceCanAccessPeer(can, device, peer))
EXPORT("cudaDeviceEnablePeerAccess", (int peer, unsigned flags), cudaDeviceEnablePeerAccess(peer, flags))
EXPORT("cudaDeviceDisablePeerAccess", (int peer), cudaDeviceDisablePeerAccess(peer))
EXPORT("cudaDeviceSynchronize", (void), cudaDeviceSynchronize())
EXPORT("cudaThreadSynchronize", (void), cudaDeviceSynchronize())
EXPORT("cudaDeviceReset", (void), cudaDeviceReset())

// Memory
EXPORT("cudaMemGetInfo", (size_t* available, size_t* total), cudaMemGetInfo(available, total))
EXPORT("cudaMalloc", (void** start, size_t bytes), cudaMalloc(start, bytes))
EXPORT("cudaMallocPitch", (void** start, size_t* pitch, size_t width, size_t height), cudaMallocPitch(start, pitch, width, height))
EXPORT("cudaMallocManaged", (void** start, size_t bytes, unsigned flags), cudaMallocManaged(start, bytes, flags))
EXPORT("cudaMallocAsync", (void** start, size_t bytes, cudaStream_t stream), cudaMallocAsync(start, bytes, stream))
EXPORT("cudaFree", (void* start), cudaFree(start))
EXPORT("cudaFreeAsync", (void* start, cudaStream_t stream), cudaFreeAsync(start, stream))
EXPORT("cudaMallocHost", (void** start, size_t bytes), cudaHostAlloc(start, bytes, 0))
EXPORT("cudaHostAlloc", (void** start, size_t bytes, unsigned flags), cudaHostAlloc(start, bytes, flags))
EXPORT("cudaFreeHost", (void* start), cudaFreeHost(start))
EXPORT("cudaHostRegister", (void* start, size_t bytes, unsigned flags), cudaHostRegister(start, bytes, flags))
EXPORT("cudaHostUnregister", (void* start), cudaHostUnregister(start))
EXPORT("cudaHostGetDevicePointer", (void** device, void* host, unsigned flags), cudaHostGetDevicePointer(device, host, flags))
EXPORT("cudaMemcpy", (void* to, const void* from, size_t bytes, enum cudaMemcpyKind kind), cudaMemcpy(to, from, bytes, kind))
EXPORT("cudaMemcpyAsync", (void* to, const void* from, size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream), cudaMemcpyAsync(to, from, bytes, kind, stream))
EXPORT("cudaMemcpy2D", (void* to, size_t to_pitch, const void* from, size_t pitch, size_t width, size_t height, enum cudaMemcpyKind kind), cudaMemcpy2D(to, to_pitch, from, pitch, width, height, kind))
EXPORT("cudaMemcpy2DAsync", (void* to, size_t to_pitch, const void* from, size_t pitch, size_t width, size_t height, enum cudaMemcpyKind kind, cudaStream_t stream), cudaMemcpy2DAsync(to, to_pitch, from, pitch, width, height, kind, stream))
EXPORT("cudaMemcpyPeer", (void* to, int its, const void* from, int other, size_t bytes), cudaMemcpyPeer(to, its, from, other, bytes))
EXPORT("cudaMemcpyPeerAsync", (void* to, int its, const void* from, int other, size_t bytes, cudaStream_t stream), cudaMemcpyPeerAsync(to, its, from, other, bytes, stream))
EXPORT("cudaMemcpyToSymbol", (const void* symbol, const void* from, size_t bytes, size_t offset, enum cudaMemcpyKind kind), cudaMemcpyToSymbol(symbol, from, bytes, offset, kind))
EXPORT("cudaMemcpyFromSymbol", (void* to, const void* symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind), cudaMemcpyFromSymbol(to, symbol, bytes, offset, kind))
EXPORT("cudaMemset", (void* to, int value, size_t bytes), cudaMemset(to, value, bytes))
EXPORT("cudaMemsetAsync", (void* to, int value, size_t bytes, cudaStream_t stream), cudaMemsetAsync(to, value, bytes, stream))
EXPORT("cudaMemset2D", (void* to, size_t pitch, int value, size_t width, size_t height), cudaMemset2D(to, pitch, value, width, height))

// Streams
EXPORT("cudaStreamCreate", (cudaStream_t* stream), cudaStreamCreate(stream))
EXPORT("cudaStreamCreateWithFlags", (cudaStream_t* stream, unsigned flags), cudaStreamCreateWithFlags(stream, flags))
EXPORT("cudaStreamCreateWithPriority", (cudaStream_t* stream, unsigned flags, int priority), cudaStreamCreateWithPriority(stream, flags, priority))
EXPORT("cudaStreamDestroy", (cudaStream_t stream), cudaStreamDestroy(stream))
EXPORT("cudaStreamGetFlags", (cudaStream_t stream, unsigned* flags), cudaStreamGetFlags(stream, flags))
EXPORT("cudaStreamGetPriority", (cudaStream_t stream, int* priority), cudaStreamGetPriority(stream, priority))
EXPORT("cudaStreamQuery", (cudaStream_t stream), cudaStreamQuery(stream))
EXPORT("cudaStreamSynchronize", (cudaStream_t stream), cudaStreamSynchronize(stream))
EXPORT("cudaStreamWaitEvent", (cudaStream_t stream, cudaEvent_t event, unsigned flags), cudaStreamWaitEvent(stream, event, flags))
EXPORT("cudaLaunchHostFunc", (cudaStream_t stream, cudaHostFn_t function, void* data), cudaLaunchHostFunc(stream, function, data))
EXPORT("cudaStreamBeginCapture", (cudaStream_t stream, enum cudaStreamCaptureMode mode), cudaStreamBeginCapture(stream, mode))
EXPORT("cudaStreamEndCapture", (cudaStream_t stream, cudaGraph_t* graph), cudaStreamEndCapture(stream, graph))
EXPORT("cudaStreamIsCapturing", (cudaStream_t stream, enum cudaStreamCaptureStatus* state), cudaStreamIsCapturing(stream, state))
EXPORT("cudaGraphInstantiateWithFlags", (cudaGraphExec_t* ready, cudaGraph_t graph, unsigned long long flags), cudaGraphInstantiateWithFlags(ready, graph, flags))
EXPORT("cudaGraphLaunch", (cudaGraphExec_t ready, cudaStream_t stream), cudaGraphLaunch(ready, stream))
EXPORT("cudaGraphExecDestroy", (cudaGraphExec_t ready), cudaGraphExecDestroy(ready))
EXPORT("cudaGraphDestroy", (cudaGraph_t graph), cudaGraphDestroy(graph))

// Events
EXPORT("cudaEventCreate", (cudaEvent_t* event), cudaEventCreate(event))
EXPORT("cudaEventCreateWithFlags", (cudaEvent_t* event, unsigned flags), cudaEventCreateWithFlags(event, flags))
EXPORT("cudaEventDestroy", (cudaEvent_t event), cudaEventDestroy(event))
EXPORT("cudaEventRecord", (cudaEvent_t event, cudaStream_t stream), cudaEventRecord(event, stream))
EXPORT("cudaEventQuery", (cudaEvent_t event), cudaEventQuery(event))
EXPORT("cudaEventSynchronize", (cudaEvent_t event), cudaEventSynchronize(event))
EXPORT("cudaEventElapsedTime", (float* milliseconds, cudaEvent_t start, cudaEvent_t end), cudaEventElapsedTime(milliseconds, start, end))

// Launches
EXPORT("cudaFuncSetAttribute", (const void* kernel, int number, int value), set_kernel_attribute(kernel, number, value))
EXPORT("cudaFuncSetCacheConfig", (const void* kernel, enum cudaFuncCache preference), cudaFuncSetCacheConfig(kernel, preference))
EXPORT("cudaLaunchKernel", (const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared, cudaStream_t stream), cudaLaunchKernel(kernel, grid, block, arguments, shared, stream))
EXPORT("cudaLaunchCooperativeKernel", (const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared, cudaStream_t stream), cudaLaunchCooperativeKernel(kernel, grid, block, arguments, shared, stream))
EXPORT("cudaOccupancyMaxActiveBlocksPerMultiprocessor", (int* blocks, const void* kernel, int threads, size_t shared), cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared))
