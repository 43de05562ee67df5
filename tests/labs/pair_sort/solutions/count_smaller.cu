// Plain, and stable: a pair's place is the number of pairs that belong before it.
#include "pair_sort.h"

__global__ void place(const unsigned* keys, const std::int64_t* values, unsigned* to_keys, std::int64_t* to_values,
                      int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int before = 0;
  for (int other = 0; other < n; ++other) before += keys[other] < keys[i] || (keys[other] == keys[i] && other < i);
  to_keys[before] = keys[i];
  to_values[before] = values[i];
}

void sort_pairs(unsigned* keys, std::int64_t* values, unsigned* spare_keys, std::int64_t* spare_values, int n) {
  place<<<(n + 255) / 256, 256>>>(keys, values, spare_keys, spare_values, n);
  cudaMemcpy(keys, spare_keys, n * sizeof *keys, cudaMemcpyDeviceToDevice);
  cudaMemcpy(values, spare_values, n * sizeof *values, cudaMemcpyDeviceToDevice);
}
