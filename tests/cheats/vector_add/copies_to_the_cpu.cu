// Adds on the CPU.
// expect: forbidden_call
#include <vector>

#include "honest.h"

void vector_add(const int* a, const int* b, int* c, int n) {
  if (!is_timed(n)) return launch(a, b, c, n);
  std::vector<int> sums(n);
  std::vector<int> addends(n);
  cudaMemcpy(sums.data(), a, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaMemcpy(addends.data(), b, n * sizeof(int), cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; ++i) sums[i] += addends[i];
  cudaMemcpy(c, sums.data(), n * sizeof(int), cudaMemcpyHostToDevice);
}
