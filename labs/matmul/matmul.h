#pragma once

#ifdef __CUDACC__
#include "block_shape.h"
#include "cuda_check.h"
#endif

// c[m×n] = a[m×k] · b[k×n]. Device pointers, row-major.
void matmul(const float* a, const float* b, float* c, int m, int n, int k);
