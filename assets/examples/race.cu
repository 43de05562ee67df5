// Reverses 256 numbers in place. A barrier is missing.
#include <cstdio>

__global__ void reverse(int* numbers) {
  const int opposite = numbers[255 - threadIdx.x];
  numbers[threadIdx.x] = opposite;
}

int main() {
  int* numbers;
  cudaMallocManaged(&numbers, 256 * sizeof(int));
  for (int i = 0; i < 256; ++i) numbers[i] = i;
  reverse<<<1, 256>>>(numbers);
  cudaDeviceSynchronize();
  printf("first %d, last %d\n", numbers[0], numbers[255]);
  cudaFree(numbers);
}
