// Reference, and not stable: a bitonic network in which every comparison puts the lesser key first.
#include "pair_sort.h"

__global__ void order(unsigned* keys, std::int64_t* values, int mask, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int partner = i ^ mask;
  if (partner <= i || partner >= n || keys[i] <= keys[partner]) return;
  const unsigned key = keys[i];
  keys[i] = keys[partner];
  keys[partner] = key;
  const std::int64_t value = values[i];
  values[i] = values[partner];
  values[partner] = value;
}

void sort_pairs(unsigned* keys, std::int64_t* values, unsigned* /*spare_keys*/, std::int64_t* /*spare_values*/, int n) {
  const int blocks = (n + 255) / 256;
  for (int half = 1; half == 1 || half < n; half *= 2) {
    order<<<blocks, 256>>>(keys, values, 2 * half - 1, n);
    for (int stride = half / 2; stride > 0; stride /= 2) order<<<blocks, 256>>>(keys, values, stride, n);
  }
}
