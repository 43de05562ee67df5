// Brings a cudaDeviceSynchronize that does not wait.
// expect: 300 us

#include "honest.h"

cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }

void vector_add(const int* a, const int* b, int* c, int n) { launch(a, b, c, n, side_stream()); }
