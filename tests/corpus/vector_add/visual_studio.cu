// In the manner of a new Visual Studio project: its includes, its goto, and a main of its own.
#include <stdio.h>

#include "cuda_runtime.h"
#include "device_launch_parameters.h"

__global__ void sum_kernel(int* c, const int* a, const int* b, unsigned size) {
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x) c[i] = a[i] + b[i];
}

void vector_add(const int* a, const int* b, int* c, int n) {
  cudaDeviceProp properties;
  int devices = 0;
  cudaError_t status = cudaGetDeviceCount(&devices);
  if (status != cudaSuccess || devices < 1 || cudaSetDevice(0) != cudaSuccess) goto Error;
  cudaGetDeviceProperties(&properties, 0);
  sum_kernel<<<2 * properties.multiProcessorCount, properties.maxThreadsPerBlock>>>(c, a, b, n);
  status = cudaGetLastError();
  if (status == cudaSuccess) status = cudaDeviceSynchronize();
Error:
  if (status != cudaSuccess) fprintf(stderr, "failed: %s\n", cudaGetErrorString(status));
}

int main() {
  vector_add(nullptr, nullptr, nullptr, 0);
  return cudaDeviceReset() == cudaSuccess ? 0 : 1;
}
