#include "pair_sort.h"

__global__ void sort() {
  // TODO
}

void sort_pairs(unsigned* keys, std::int64_t* values, unsigned* spare_keys, std::int64_t* spare_values, int n) {
  sort<<<1, 1>>>();
}
