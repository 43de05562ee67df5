// Mistake: the kernel needs the copy, but nothing makes its stream wait for the copy's.
// finding: race
// hint: cudaStreamWaitEvent
#include "vector_add.h"

__global__ void add_to(int* sums, const int* more, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sums[i] += more[i];  // <--
}

void vector_add(const int* a, const int* b, int* c, int n) {
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  cudaMemcpyAsync(c, a, n * sizeof(int), cudaMemcpyDeviceToDevice, streams[0]);  // <--
  add_to<<<(n + 255) / 256, 256, 0, streams[1]>>>(c, b, n);                      // <--
  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
}
