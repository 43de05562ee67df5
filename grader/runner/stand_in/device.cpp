// The device as a whole, and errors. A file sees one device.
#include <map>
#include <mutex>
#include <utility>

#include "grader/runner/stand_in/device_link.h"

namespace warplab::stand_in {
namespace {

cudaError_t give(int* to, int value) {
  if (to == nullptr) return refuse(cudaErrorInvalidValue);
  *to = value;
  return cudaSuccess;
}

// Its name, a zero byte and its description.
const char* texts_of(cudaError_t code) {
  static std::mutex mutex;
  static auto& known = *new std::map<cudaError_t, std::string>;
  const std::lock_guard lock(mutex);
  if (!known.contains(code)) known[code] = ask(orders::DescribeError{code}).result;
  return known[code].c_str();
}

}  // namespace

extern "C" {

cudaError_t cudaGetLastError() { return std::exchange(last_error(), cudaSuccess); }

cudaError_t cudaPeekAtLastError() { return last_error(); }

const char* cudaGetErrorName(cudaError_t code) { return texts_of(code); }

const char* cudaGetErrorString(cudaError_t code) { return std::strchr(texts_of(code), '\0') + 1; }

cudaError_t cudaDeviceSynchronize() { return ask(orders::Synchronize{}).code; }

cudaError_t cudaGetDeviceCount(int* count) { return give(count, 1); }

cudaError_t cudaGetDevice(int* device) { return give(device, 0); }

cudaError_t cudaSetDevice(int device) { return device == 0 ? cudaSuccess : refuse(cudaErrorInvalidDevice); }

cudaError_t cudaRuntimeGetVersion(int* version) { return give(version, CUDART_VERSION); }

cudaError_t cudaDriverGetVersion(int* version) { return ask_for(version, orders::DriverVersion{}); }

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return device == 0 ? ask_for(value, orders::GetAttribute{attribute}) : refuse(cudaErrorInvalidDevice);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return device == 0 ? ask_for(properties, orders::GetProperties{}) : refuse(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) { return ask_for(value, orders::GetLimit{limit}); }

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) { return ask(orders::SetLimit{value, limit}).code; }

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) { return ask(orders::SetDeviceCache{preference}).code; }

cudaError_t cudaCtxResetPersistingL2Cache() { return ask(orders::ResetPersistingCache{}).code; }

#if CUDART_VERSION < 13000
cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
#endif
}

}  // namespace warplab::stand_in
