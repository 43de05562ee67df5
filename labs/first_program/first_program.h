#pragma once

#ifdef __CUDACC__
#include "block_shape.h"
#include "cuda_check.h"
#endif

// c[i] = a[i] + b[i] for every i below n. Host pointers. Values lie strictly within ±2^30.
void first_program(const int* a, const int* b, int* c, int n);
