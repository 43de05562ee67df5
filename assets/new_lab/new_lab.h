#pragma once

#ifdef __CUDACC__
#include "block_shape.h"
#include "cuda_check.h"
#endif

// out[i] = in[n - 1 - i] for every i below n. Device pointers.
void reverse_vector(const int* in, int* out, int n);
