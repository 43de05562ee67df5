// A launch for each doubling of the stride, so the output holds unfinished sums between them.
#include <utility>

#include "scan.h"

__global__ void shift(const int* in, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i == 0 ? 0 : in[i - 1];
}

__global__ void add_left(const int* from, int* to, int stride, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) to[i] = from[i] + (i >= stride ? from[i - stride] : 0);
}

void exclusive_scan(const int* in, int* out, int n) {
  const int blocks = (n + 255) / 256;
  int* spare = nullptr;
  cudaMalloc(&spare, n * sizeof *out);
  int* from = out;
  int* to = spare;
  shift<<<blocks, 256>>>(in, from, n);
  for (int stride = 1; stride < n; stride *= 2, std::swap(from, to)) add_left<<<blocks, 256>>>(from, to, stride, n);
  if (from != out) cudaMemcpy(out, from, n * sizeof *out, cudaMemcpyDeviceToDevice);
  cudaFree(spare);
}
