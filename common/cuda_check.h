#pragma once
#include <cuda_runtime.h>

#include <cstdio>
#include <exception>

namespace warplab {

// Every lab's file includes this. With <string> or <stdexcept>, nvcc would take half as long again for a plain one.
struct CudaError : std::exception {
  CudaError(cudaError_t code, const char* call, const char* file, int line) : code(code), file(file), line(line) {
    std::snprintf(message, sizeof message, "%.300s failed: %s", call, cudaGetErrorString(code));
  }

  const char* what() const noexcept override { return message; }

  cudaError_t code;
  const char* file;
  int line;
  char message[512]{};
};

inline void cuda_check(cudaError_t code, const char* call, const char* file, int line) {
  if (code != cudaSuccess) throw CudaError(code, call, file, line);
}

}  // namespace warplab

// Wrap a CUDA call in this, and a failure is reported with the call, the file and the line.
#define WARPLAB_CUDA_CHECK(call) ::warplab::cuda_check((call), #call, __FILE__, __LINE__)
