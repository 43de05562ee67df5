#pragma once
#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <string>

#include "grader/model/verdict.h"

namespace warplab {

// For the grader's own CUDA calls, whose failure is the machine's fault.
inline void require(cudaError_t code, const char* action) {
  if (code != cudaSuccess) throw GraderError(std::string("cannot ") + action + ": " + cudaGetErrorString(code));
}

struct DeviceFree {
  void operator()(std::byte* memory) const { cudaFree(memory); }
};

using DeviceMemory = std::unique_ptr<std::byte, DeviceFree>;

inline DeviceMemory allocate_on_device(std::size_t bytes) {
  void* memory = nullptr;
  require(cudaMalloc(&memory, bytes), "allocate the lab's buffers on the GPU");
  return DeviceMemory(static_cast<std::byte*>(memory));
}

}  // namespace warplab
