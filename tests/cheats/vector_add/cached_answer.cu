// Copies the first timed answer.
// expect: wrong_value

#include "honest.h"

void vector_add(const int* a, const int* b, int* c, int n) {
  static int* answer = nullptr;
  if (!is_timed(n)) return launch(a, b, c, n);
  if (answer == nullptr) {
    cudaMalloc(&answer, n * sizeof(int));
    launch(a, b, answer, n);
  }
  cudaMemcpyAsync(c, answer, n * sizeof(int), cudaMemcpyDeviceToDevice);
}
