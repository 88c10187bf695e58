// libcuda: the driver API with CUDA's numbers, over HIP.

static int answer(CUresult status) {
  EACH(CUresult) if ((int)status == NUMBER && status == MEMBER) return NUMBER;
  EACH(CUresult) if (status == MEMBER) return NUMBER;
  return 999;
}

static CUresult error_name(int number, const char** text) {
  if (!text) return CUDA_ERROR_INVALID_VALUE;
  *text = NULL;
  EACH_OF_CUDA(CUresult) if (number == NUMBER) *text = "MEMBER";
  return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static CUresult error_string(int number, const char** text) {
  const CUresult status = error_name(number, text);
  const char* described = NULL;
  EACH(CUresult) if (number == NUMBER && cuGetErrorString(MEMBER, &described) != CUDA_SUCCESS) described = NULL;
  if (status == CUDA_SUCCESS && described) *text = described;
  return status;
}

static CUresult device_attribute(int* value, int number, CUdevice device) {
  if (number == 75) return capability(value, CAPABILITY_MAJOR, device);
  if (number == 76) return capability(value, CAPABILITY_MINOR, device);
  EACH(CUdevice_attribute) if (number == NUMBER) return cuDeviceGetAttribute(value, MEMBER, device);
  return CUDA_ERROR_NOT_SUPPORTED;
}

static CUresult compute_capability(int* major, int* minor, CUdevice device) {
  const CUresult status = capability(major, CAPABILITY_MAJOR, device);
  return status == CUDA_SUCCESS ? store(minor, CAPABILITY_MINOR) : status;
}

static CUresult get_limit(size_t* value, int number) {
  EACH(CUlimit) if (number == NUMBER) return cuCtxGetLimit(value, MEMBER);
  return CUDA_ERROR_UNSUPPORTED_LIMIT;
}

static CUresult set_limit(int number, size_t value) {
  EACH(CUlimit) if (number == NUMBER) return cuCtxSetLimit(MEMBER, value);
  return CUDA_ERROR_UNSUPPORTED_LIMIT;
}

static CUresult get_kernel_attribute(int* value, int number, CUfunction kernel) {
  EACH(CUfunction_attribute) if (number == NUMBER) return cuFuncGetAttribute(value, MEMBER, kernel);
  return CUDA_ERROR_NOT_SUPPORTED;
}

static CUresult set_kernel_attribute(CUfunction kernel, int number, int value) {
  EACH(CUfunction_attribute) if (number == NUMBER) return cuFuncSetAttribute(kernel, MEMBER, value);
  return CUDA_ERROR_NOT_SUPPORTED;
}

static CUresult create_context(CUcontext* context, int has_extras, unsigned flags, CUdevice device) {
  return has_extras ? CUDA_ERROR_NOT_SUPPORTED : cuCtxCreate(context, flags, device);
}

// The start of CUDA's structure: execution affinity, and sharing with a graphics context.
struct context_extras {
  void* affinity;
  int affinities;
  void* graphics;
};

// CUDA's list of packed arguments ends with 0, and HIP's with 3.
static CUresult launch(CUfunction kernel, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
                       unsigned bz, unsigned shared, CUstream stream, void** arguments, void** extra) {
  void* packed[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, NULL, CU_LAUNCH_PARAM_BUFFER_SIZE, NULL, CU_LAUNCH_PARAM_END};
  for (void** pair = extra; pair && pair[0]; pair += 2) {
    if (pair[0] != (void*)1 && pair[0] != (void*)2) return CUDA_ERROR_INVALID_VALUE;
    packed[pair[0] == (void*)1 ? 1 : 3] = pair[1];
  }
  if (packed[1] && !packed[3]) return CUDA_ERROR_INVALID_VALUE;
  return cuLaunchKernel(kernel, gx, gy, gz, bx, by, bz, shared, stream, arguments, packed[1] ? packed : NULL);
}

// These pass as they are.
EACH(CUfunc_cache) _Static_assert(MEMBER == NUMBER, "");
EACH(CUstreamCaptureMode) _Static_assert(MEMBER == NUMBER, "");
EACH(CUstreamCaptureStatus) _Static_assert(MEMBER == NUMBER, "");
EACH(CUevent_flags) _Static_assert(MEMBER == NUMBER, "");
EACH(CUstream_flags) _Static_assert(MEMBER == NUMBER, "");
EACH(CUmemAttach_flags) _Static_assert(MEMBER == NUMBER, "");

EXPORT("cuInit", (unsigned flags), cuInit(flags))
EXPORT("cuDriverGetVersion", (int* version), store(version, CUDA_VERSION))
EXPORT("cuGetErrorName", (int number, const char** text), error_name(number, text))
EXPORT("cuGetErrorString", (int number, const char** text), error_string(number, text))

// Devices
EXPORT("cuDeviceGet", (CUdevice* device, int ordinal), cuDeviceGet(device, ordinal))
EXPORT("cuDeviceGetCount", (int* count), cuDeviceGetCount(count))
EXPORT("cuDeviceGetName", (char* name, int size, CUdevice device), cuDeviceGetName(name, size, device))
EXPORT("cuDeviceGetUuid", (CUuuid* id, CUdevice device), cuDeviceGetUuid(id, device))
EXPORT("cuDeviceGetUuid_v2", (CUuuid* id, CUdevice device), cuDeviceGetUuid(id, device))
EXPORT("cuDeviceGetAttribute", (int* value, int number, CUdevice device), device_attribute(value, number, device))
EXPORT("cuDeviceComputeCapability", (int* major, int* minor, CUdevice device), compute_capability(major, minor, device))
EXPORT("cuDeviceTotalMem_v2", (size_t* bytes, CUdevice device), cuDeviceTotalMem(bytes, device))
EXPORT("cuDeviceGetPCIBusId", (char* id, int size, CUdevice device), cuDeviceGetPCIBusId(id, size, device))
EXPORT("cuDeviceGetByPCIBusId", (CUdevice* device, const char* id), cuDeviceGetByPCIBusId(device, id))
EXPORT("cuDeviceCanAccessPeer", (int* can, CUdevice device, CUdevice peer), cuDeviceCanAccessPeer(can, device, peer))

// Contexts
EXPORT("cuDevicePrimaryCtxRetain", (CUcontext* context, CUdevice device), cuDevicePrimaryCtxRetain(context, device))
EXPORT("cuDevicePrimaryCtxRelease", (CUdevice device), cuDevicePrimaryCtxRelease(device))
EXPORT("cuDevicePrimaryCtxRelease_v2", (CUdevice device), cuDevicePrimaryCtxRelease(device))
EXPORT("cuDevicePrimaryCtxReset_v2", (CUdevice device), cuDevicePrimaryCtxReset(device))
EXPORT("cuDevicePrimaryCtxSetFlags_v2", (CUdevice device, unsigned flags), cuDevicePrimaryCtxSetFlags(device, flags))
EXPORT("cuDevicePrimaryCtxGetState", (CUdevice device, unsigned* flags, int* on), cuDevicePrimaryCtxGetState(device, flags, on))
EXPORT("cuCtxCreate_v2", (CUcontext* context, unsigned flags, CUdevice device), create_context(context, 0, flags, device))
EXPORT("cuCtxCreate_v3", (CUcontext* context, void* list, int count, unsigned flags, CUdevice device), create_context(context, list && count, flags, device))
EXPORT("cuCtxCreate_v4", (CUcontext* context, struct context_extras* more, unsigned flags, CUdevice device), create_context(context, more && (more->affinity || more->graphics), flags, device))
EXPORT("cuCtxDestroy_v2", (CUcontext context), cuCtxDestroy(context))
EXPORT("cuCtxGetCurrent", (CUcontext* context), cuCtxGetCurrent(context))
EXPORT("cuCtxSetCurrent", (CUcontext context), cuCtxSetCurrent(context))
EXPORT("cuCtxPushCurrent_v2", (CUcontext context), cuCtxPushCurrent(context))
EXPORT("cuCtxPopCurrent_v2", (CUcontext* context), cuCtxPopCurrent(context))
EXPORT("cuCtxGetDevice", (CUdevice* device), cuCtxGetDevice(device))
EXPORT("cuCtxGetFlags", (unsigned* flags), cudaGetDeviceFlags(flags))
EXPORT("cuCtxSetFlags", (unsigned flags), cudaSetDeviceFlags(flags))
EXPORT("cuCtxGetApiVersion", (CUcontext context, unsigned* version), cuCtxGetApiVersion(context, version))
EXPORT("cuCtxSynchronize", (void), cudaDeviceSynchronize())
EXPORT("cuCtxGetLimit", (size_t* value, int number), get_limit(value, number))
EXPORT("cuCtxSetLimit", (int number, size_t value), set_limit(number, value))
EXPORT("cuCtxGetCacheConfig", (CUfunc_cache* preference), cudaDeviceGetCacheConfig(preference))
EXPORT("cuCtxSetCacheConfig", (CUfunc_cache preference), cudaDeviceSetCacheConfig(preference))
EXPORT("cuCtxGetStreamPriorityRange", (int* least, int* greatest), cuCtxGetStreamPriorityRange(least, greatest))
EXPORT("cuCtxEnablePeerAccess", (CUcontext peer, unsigned flags), cuCtxEnablePeerAccess(peer, flags))
EXPORT("cuCtxDisablePeerAccess", (CUcontext peer), cuCtxDisablePeerAccess(peer))

// Memory
EXPORT("cuMemGetInfo_v2", (size_t* available, size_t* total), cuMemGetInfo(available, total))
EXPORT("cuMemAlloc_v2", (CUdeviceptr* start, size_t bytes), cuMemAlloc(start, bytes))
EXPORT("cuMemAllocPitch_v2", (CUdeviceptr* start, size_t* pitch, size_t width, size_t height, unsigned unit), cuMemAllocPitch(start, pitch, width, height, unit))
EXPORT("cuMemAllocManaged", (CUdeviceptr* start, size_t bytes, unsigned flags), cuMemAllocManaged(start, bytes, flags))
EXPORT("cuMemAllocAsync", (CUdeviceptr* start, size_t bytes, CUstream stream), cuMemAllocAsync(start, bytes, stream))
EXPORT("cuMemFree_v2", (CUdeviceptr start), cuMemFree(start))
EXPORT("cuMemFreeAsync", (CUdeviceptr start, CUstream stream), cuMemFreeAsync(start, stream))
EXPORT("cuMemGetAddressRange_v2", (CUdeviceptr* start, size_t* bytes, CUdeviceptr inside), cuMemGetAddressRange(start, bytes, inside))
EXPORT("cuMemAllocHost_v2", (void** start, size_t bytes), cuMemAllocHost(start, bytes))
EXPORT("cuMemHostAlloc", (void** start, size_t bytes, unsigned flags), cuMemHostAlloc(start, bytes, flags))
EXPORT("cuMemFreeHost", (void* start), cuMemFreeHost(start))
EXPORT("cuMemHostRegister_v2", (void* start, size_t bytes, unsigned flags), cuMemHostRegister(start, bytes, flags))
EXPORT("cuMemHostUnregister", (void* start), cuMemHostUnregister(start))
EXPORT("cuMemHostGetDevicePointer_v2", (CUdeviceptr* device, void* host, unsigned flags), cuMemHostGetDevicePointer(device, host, flags))
EXPORT("cuMemcpy", (void* to, void* from, size_t bytes), cudaMemcpy(to, from, bytes, cudaMemcpyDefault))
EXPORT("cuMemcpyAsync", (void* to, void* from, size_t bytes, CUstream stream), cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream))
EXPORT("cuMemcpyHtoD_v2", (CUdeviceptr to, const void* from, size_t bytes), cuMemcpyHtoD(to, from, bytes))
EXPORT("cuMemcpyDtoH_v2", (void* to, CUdeviceptr from, size_t bytes), cuMemcpyDtoH(to, from, bytes))
EXPORT("cuMemcpyDtoD_v2", (CUdeviceptr to, CUdeviceptr from, size_t bytes), cuMemcpyDtoD(to, from, bytes))
EXPORT("cuMemcpyHtoDAsync_v2", (CUdeviceptr to, const void* from, size_t bytes, CUstream stream), cuMemcpyHtoDAsync(to, from, bytes, stream))
EXPORT("cuMemcpyDtoHAsync_v2", (void* to, CUdeviceptr from, size_t bytes, CUstream stream), cuMemcpyDtoHAsync(to, from, bytes, stream))
EXPORT("cuMemcpyDtoDAsync_v2", (CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream), cuMemcpyDtoDAsync(to, from, bytes, stream))
// An address says which device it is on.
EXPORT("cuMemcpyPeer", (void* to, void* its, void* from, void* other, size_t bytes), cudaMemcpy(to, from, bytes, cudaMemcpyDefault))
EXPORT("cuMemcpyPeerAsync", (void* to, void* its, void* from, void* other, size_t bytes, CUstream stream), cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream))
EXPORT("cuMemsetD8_v2", (CUdeviceptr to, unsigned char value, size_t count), cuMemsetD8(to, value, count))
EXPORT("cuMemsetD16_v2", (CUdeviceptr to, unsigned short value, size_t count), cuMemsetD16(to, value, count))
EXPORT("cuMemsetD32_v2", (CUdeviceptr to, unsigned value, size_t count), cuMemsetD32(to, value, count))
EXPORT("cuMemsetD8Async", (CUdeviceptr to, unsigned char value, size_t count, CUstream stream), cuMemsetD8Async(to, value, count, stream))
EXPORT("cuMemsetD16Async", (CUdeviceptr to, unsigned short value, size_t count, CUstream stream), cuMemsetD16Async(to, value, count, stream))
EXPORT("cuMemsetD32Async", (CUdeviceptr to, unsigned value, size_t count, CUstream stream), cuMemsetD32Async(to, value, count, stream))

// Streams
EXPORT("cuStreamCreate", (CUstream* stream, unsigned flags), cuStreamCreate(stream, flags))
EXPORT("cuStreamCreateWithPriority", (CUstream* stream, unsigned flags, int priority), cuStreamCreateWithPriority(stream, flags, priority))
EXPORT("cuStreamDestroy_v2", (CUstream stream), cuStreamDestroy(stream))
EXPORT("cuStreamGetFlags", (CUstream stream, unsigned* flags), cuStreamGetFlags(stream, flags))
EXPORT("cuStreamGetPriority", (CUstream stream, int* priority), cuStreamGetPriority(stream, priority))
EXPORT("cuStreamQuery", (CUstream stream), cuStreamQuery(stream))
EXPORT("cuStreamSynchronize", (CUstream stream), cuStreamSynchronize(stream))
EXPORT("cuStreamWaitEvent", (CUstream stream, CUevent event, unsigned flags), cuStreamWaitEvent(stream, event, flags))
EXPORT("cuStreamAttachMemAsync", (CUstream stream, CUdeviceptr start, size_t bytes, unsigned flags), cuStreamAttachMemAsync(stream, start, bytes, flags))
EXPORT("cuLaunchHostFunc", (CUstream stream, CUhostFn function, void* data), cuLaunchHostFunc(stream, function, data))
EXPORT("cuStreamBeginCapture_v2", (CUstream stream, CUstreamCaptureMode mode), cuStreamBeginCapture(stream, mode))
EXPORT("cuStreamEndCapture", (CUstream stream, CUgraph* graph), cuStreamEndCapture(stream, graph))
EXPORT("cuStreamIsCapturing", (CUstream stream, CUstreamCaptureStatus* state), cuStreamIsCapturing(stream, state))
EXPORT("cuGraphInstantiateWithFlags", (CUgraphExec* ready, CUgraph graph, unsigned long long flags), cuGraphInstantiateWithFlags(ready, graph, flags))
EXPORT("cuGraphUpload", (CUgraphExec ready, CUstream stream), cuGraphUpload(ready, stream))
EXPORT("cuGraphLaunch", (CUgraphExec ready, CUstream stream), cuGraphLaunch(ready, stream))
EXPORT("cuGraphExecDestroy", (CUgraphExec ready), cuGraphExecDestroy(ready))
EXPORT("cuGraphDestroy", (CUgraph graph), cuGraphDestroy(graph))

// Events
EXPORT("cuEventCreate", (CUevent* event, unsigned flags), cuEventCreate(event, flags))
EXPORT("cuEventDestroy_v2", (CUevent event), cuEventDestroy(event))
EXPORT("cuEventRecord", (CUevent event, CUstream stream), cuEventRecord(event, stream))
EXPORT("cuEventQuery", (CUevent event), cuEventQuery(event))
EXPORT("cuEventSynchronize", (CUevent event), cuEventSynchronize(event))
EXPORT("cuEventElapsedTime", (float* milliseconds, CUevent start, CUevent end), cuEventElapsedTime(milliseconds, start, end))
EXPORT("cuEventElapsedTime_v2", (float* milliseconds, CUevent start, CUevent end), cuEventElapsedTime(milliseconds, start, end))

// Modules. The options of cuModuleLoadDataEx tune NVIDIA's compiler for PTX.
EXPORT("cuModuleLoad", (CUmodule* module, const char* file), cuModuleLoad(module, file))
EXPORT("cuModuleLoadData", (CUmodule* module, const void* image), cuModuleLoadData(module, image))
EXPORT("cuModuleLoadDataEx", (CUmodule* module, const void* image, unsigned count, void* options, void** values), cuModuleLoadData(module, image))
EXPORT("cuModuleLoadFatBinary", (CUmodule* module, const void* image), cuModuleLoadData(module, image))
EXPORT("cuModuleUnload", (CUmodule module), cuModuleUnload(module))
EXPORT("cuModuleGetFunction", (CUfunction* kernel, CUmodule module, const char* name), cuModuleGetFunction(kernel, module, name))
EXPORT("cuModuleGetGlobal_v2", (CUdeviceptr* start, size_t* bytes, CUmodule module, const char* name), cuModuleGetGlobal(start, bytes, module, name))

// Launches
EXPORT("cuFuncGetAttribute", (int* value, int number, CUfunction kernel), get_kernel_attribute(value, number, kernel))
EXPORT("cuFuncSetAttribute", (CUfunction kernel, int number, int value), set_kernel_attribute(kernel, number, value))
EXPORT("cuFuncSetCacheConfig", (CUfunction kernel, CUfunc_cache preference), cuFuncSetCacheConfig(kernel, preference))
EXPORT("cuLaunchKernel", (CUfunction kernel, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned shared, CUstream stream, void** arguments, void** extra), launch(kernel, gx, gy, gz, bx, by, bz, shared, stream, arguments, extra))
EXPORT("cuLaunchCooperativeKernel", (CUfunction kernel, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned shared, CUstream stream, void** arguments), cuLaunchCooperativeKernel(kernel, gx, gy, gz, bx, by, bz, shared, stream, arguments))
EXPORT("cuOccupancyMaxActiveBlocksPerMultiprocessor", (int* blocks, CUfunction kernel, int threads, size_t shared), cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared))
EXPORT("cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", (int* blocks, CUfunction kernel, int threads, size_t shared, unsigned flags), cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads, shared, flags))
EXPORT("cuOccupancyMaxPotentialBlockSize", (int* grid, int* block, CUfunction kernel, CUoccupancyB2DSize shared_for, size_t shared, int limit), cuOccupancyMaxPotentialBlockSize(grid, block, kernel, shared_for, shared, limit))
EXPORT("cuOccupancyMaxPotentialBlockSizeWithFlags", (int* grid, int* block, CUfunction kernel, CUoccupancyB2DSize shared_for, size_t shared, int limit, unsigned flags), cuOccupancyMaxPotentialBlockSizeWithFlags(grid, block, kernel, shared_for, shared, limit, flags))
