// The device as a whole. Its settings are kept, and change nothing.
#include <cstdio>
#include <map>

#include "grader/runner/emulated/allocation.h"
#include "grader/runner/emulated/carry_out.h"
#include "grader/runner/emulated/errors.h"
#include "grader/runner/emulated/streams.h"

namespace warplab::emulated {
namespace {

constexpr Handle default_pool = 0x1000;

struct DeviceSettings {
  std::map<int, std::size_t> limits{{cudaLimitStackSize, 1024},           {cudaLimitPrintfFifoSize, 1 << 20},
                                    {cudaLimitMallocHeapSize, 8 << 20},   {cudaLimitDevRuntimePendingLaunchCount, 2048},
                                    {cudaLimitMaxL2FetchGranularity, 64}, {cudaLimitPersistingL2CacheSize, 0}};
  cudaFuncCache cache = cudaFuncCachePreferNone;
  unsigned flags = cudaDeviceMapHost;
};

std::size_t& limit_named(int limit) {
  refuse_unless(the<DeviceSettings>().limits.contains(limit), cudaErrorUnsupportedLimit);
  return the<DeviceSettings>().limits.at(limit);
}

void require_device(int device) { refuse_unless(device == 0, cudaErrorInvalidDevice, "there is one device."); }

}  // namespace

Result carry_out(const orders::GetLimit& order, Payload /*none*/) { return result_of(limit_named(order.limit)); }

Result carry_out(const orders::SetLimit& order, Payload /*none*/) {
  limit_named(order.limit) = order.value;
  return {};
}

Result carry_out(const orders::SetDeviceCache& order, Payload /*none*/) {
  the<DeviceSettings>().cache = static_cast<cudaFuncCache>(order.preference);
  return {};
}

Result carry_out(const orders::ResetPersistingCache& /*order*/, Payload /*none*/) { return {}; }

Result carry_out(const orders::DriverVersion& /*order*/, Payload /*none*/) { return result_of(CUDART_VERSION); }

Result carry_out(const orders::DescribeError& order, Payload /*none*/) {
  const ErrorText text = text_of(static_cast<cudaError_t>(order.code));
  return Result(text.name) + '\0' + text.description;
}

extern "C" {

cudaError_t cudaDeviceReset() {
  return attempt([] {
    wait_for_device();
    free_all_allocations();
    engine().textures().clear();
    the<DeviceSettings>() = {};
  });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) { return cudaGetDevice(device); }

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return attempt([&] { the<DeviceSettings>().flags = flags | cudaDeviceMapHost; });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return give(flags, [] { return the<DeviceSettings>().flags; });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return give(preference, [] { return the<DeviceSettings>().cache; });
}

// Since Maxwell, every card has banks of four bytes.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*banks*/) { return cudaSuccess; }

cudaError_t cudaFuncSetSharedMemConfig(const void* /*kernel*/, cudaSharedMemConfig /*banks*/) { return cudaSuccess; }

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
  return give(banks, [] { return cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
  return attempt([&] {
    require_device(device);
    refuse_unless(text != nullptr && length > 0);
    std::snprintf(text, length, "0000:00:00.0");
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return give(can, [&] {
    require_device(device);
    require_device(peer);
    return 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int /*peer*/, unsigned /*flags*/) {
  return stand_in::refuse(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceDisablePeerAccess(int /*peer*/) { return stand_in::refuse(cudaErrorInvalidDevice); }

// The pool behind cudaMallocAsync. Its attributes change only how soon memory is used again.
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return give(pool, [&] {
    require_device(device);
    return reinterpret_cast<cudaMemPool_t>(default_pool);
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr /*attribute*/, void* value) {
  return attempt([&] { refuse_unless(number_of(pool) == default_pool && value != nullptr); });
}
}

// As when no profiler is attached. Their header is a package of its own, which a toolkit may lack.
cudaError_t start_profiler() asm("cudaProfilerStart");
cudaError_t stop_profiler() asm("cudaProfilerStop");

cudaError_t start_profiler() { return cudaSuccess; }

cudaError_t stop_profiler() { return cudaSuccess; }

}  // namespace warplab::emulated
