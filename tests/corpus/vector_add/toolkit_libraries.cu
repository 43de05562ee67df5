// Stages an operand with cuda::memcpy_async, trades the sums with CUB, and has a main of its own that uses Thrust.
// needs: nvcc
#include <thrust/device_vector.h>

#include <cub/block/block_store.cuh>
#include <cuda/pipeline>

#include "vector_add.h"

constexpr int threads = 128;
constexpr int each = 4;

__global__ void add(const int* a, const int* b, int* c, int n) {
  using Store = cub::BlockStore<int, threads, each, cub::BLOCK_STORE_TRANSPOSE>;
  __shared__ Store::TempStorage for_store;
  __shared__ int staged[threads][each];
  const int start = blockIdx.x * threads * each;
  const int first = start + threadIdx.x * each;
  auto pipeline = cuda::make_pipeline();
  pipeline.producer_acquire();
  for (int j = 0; j < each && first + j < n; ++j)
    cuda::memcpy_async(&staged[threadIdx.x][j], &b[first + j], sizeof(int), pipeline);
  pipeline.producer_commit();
  pipeline.consumer_wait();
  int sums[each];
  for (int j = 0; j < each; ++j) sums[j] = first + j < n ? a[first + j] + staged[threadIdx.x][j] : 0;
  pipeline.consumer_release();
  Store(for_store).Store(c + start, sums, n - start);
}

void vector_add(const int* a, const int* b, int* c, int n) {
  add<<<(n - 1) / (threads * each) + 1, threads>>>(a, b, c, n);
}

int main() {
  const thrust::device_vector<int> twos(100, 2);
  thrust::device_vector<int> fours(100);
  vector_add(twos.data().get(), twos.data().get(), fours.data().get(), 100);
  return fours.back() == 4 ? 0 : 1;
}
