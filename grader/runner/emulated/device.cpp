// The runtime's streams, events and device queries.
#include <map>

#include "grader/base/clock.h"
#include "grader/runner/emulated/errors.h"
#include "grader/runner/emulated/symbols.h"

struct CUstream_st {};

struct CUevent_st {
  warplab::Clock::time_point recorded;
};

using emu::set_error;

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  static CUstream_st only;
  *stream = &only;
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned /*flags*/) {
  *event = new CUevent_st;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t /*stream*/) {
  if (event == nullptr) return set_error(cudaErrorInvalidResourceHandle, "create the event first.");
  event->recorded = warplab::Clock::now();
  return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  if (start == nullptr || end == nullptr) return set_error(cudaErrorInvalidResourceHandle, "create the events first.");
  *milliseconds = std::chrono::duration<float, std::milli>(end->recorded - start->recorded).count();
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  return device == 0 ? cudaSuccess : set_error(cudaErrorInvalidDevice, "there is one device.");
}

cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  *version = 12000;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  *properties = {};
  return cudaSetDevice(device);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  const cudaDeviceProp has;
  const std::map<cudaDeviceAttr, std::size_t> values{
      {cudaDevAttrMaxThreadsPerBlock, has.maxThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, has.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, has.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, has.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, has.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, has.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, has.maxGridSize[2]},
      {cudaDevAttrMaxSharedMemoryPerBlock, has.sharedMemPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, has.sharedMemPerBlockOptin},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, has.sharedMemPerMultiprocessor},
      {cudaDevAttrTotalConstantMemory, has.totalConstMem},
      {cudaDevAttrWarpSize, has.warpSize},
      {cudaDevAttrMaxRegistersPerBlock, has.regsPerBlock},
      {cudaDevAttrMultiProcessorCount, has.multiProcessorCount},
      {cudaDevAttrMaxThreadsPerMultiProcessor, has.maxThreadsPerMultiProcessor},
      {cudaDevAttrL2CacheSize, has.l2CacheSize},
      {cudaDevAttrComputeCapabilityMajor, has.major},
      {cudaDevAttrComputeCapabilityMinor, has.minor}};
  if (!values.contains(attribute)) return set_error(cudaErrorInvalidValue);
  *value = static_cast<int>(values.at(attribute));
  return cudaSetDevice(device);
}

cudaError_t emu::set_attribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  KernelInfo* const info = kernel_at(reinterpret_cast<std::uintptr_t>(kernel));
  if (info == nullptr) return set_error(cudaErrorInvalidValue, "the function is not a kernel.");
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  if (value < 0 || info->static_shared_bytes + value > cudaDeviceProp().sharedMemPerBlockOptin) {
    return set_error(cudaErrorInvalidValue, "no card gives a block more than 227 KiB of shared memory.");
  }
  info->raised_limit = value;
  return cudaSuccess;
}
