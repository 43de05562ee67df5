// A program with no fault. If compute-sanitizer does not pass it, the tool does not work on this machine.
#include <cuda_runtime.h>

namespace {

__global__ void store(int* cell) { *cell = 1; }

}  // namespace

int main() {
  int* cell = nullptr;
  int value = 0;
  cudaMalloc(&cell, sizeof value);
  store<<<1, 1>>>(cell);
  cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost);
  cudaFree(cell);
  return value == 1 ? 0 : 1;
}
