#pragma once
#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

namespace warplab {

struct CudaError : std::runtime_error {
  CudaError(cudaError_t code, const char* call, const char* file, int line)
      : std::runtime_error(std::string(call) + " failed: " + cudaGetErrorString(code)),
        code(code),
        file(file),
        line(line) {}

  cudaError_t code;
  const char* file;
  int line;
};

inline void cuda_check(cudaError_t code, const char* call, const char* file, int line) {
  if (code != cudaSuccess) throw CudaError(code, call, file, line);
}

}  // namespace warplab

// Wrap a CUDA call in this, and a failure is reported with the call, the file and the line.
#define WARPLAB_CUDA_CHECK(call) ::warplab::cuda_check((call), #call, __FILE__, __LINE__)
