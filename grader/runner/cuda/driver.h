// Nothing is linked with the driver's library, so its functions are found through the runtime.
#pragma once
#include <cuda.h>
#include <cuda_runtime_api.h>

#include "grader/runner/cuda/device_memory.h"

namespace warplab {

// As CUDA 12.0 has it. Throws GraderError.
inline void* find_in_driver(const char* name) {
  void* found = nullptr;
#if CUDART_VERSION >= 12050
  require(cudaGetDriverEntryPointByVersion(name, &found, 12000, cudaEnableLegacyStream),
          "ask the driver for a function");
#else
  require(cudaGetDriverEntryPoint(name, &found, cudaEnableLegacyStream), "ask the driver for a function");
#endif
  if (found == nullptr) throw GraderError(std::string("the driver has no ") + name);
  return found;
}

}  // namespace warplab

#define WARPLAB_DRIVER(name)                                                                          \
  [] {                                                                                                \
    static const auto function = reinterpret_cast<decltype(&name)>(::warplab::find_in_driver(#name)); \
    return function;                                                                                  \
  }()
