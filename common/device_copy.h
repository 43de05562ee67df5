// The ceiling of a lab that is bound by memory.
#pragma once
#include <cstddef>

#include "cuda_check.h"

namespace warplab {

// Reads half of `bytes` and writes the other half with one device-to-device copy. A ceiling is timed at one size
// only, so the first call allocates for all.
inline void move_bytes(std::size_t bytes) {
  const std::size_t half = (bytes / 2 + 255) / 256 * 256;
  static char* memory = nullptr;
  if (memory == nullptr) {
    WARPLAB_CUDA_CHECK(cudaMalloc(&memory, 2 * half));
    WARPLAB_CUDA_CHECK(cudaMemset(memory, 0x5a, 2 * half));
  }
  WARPLAB_CUDA_CHECK(cudaMemcpyAsync(memory + half, memory, half, cudaMemcpyDeviceToDevice));
}

}  // namespace warplab
