#pragma once

#ifdef __CUDACC__
#include "block_shape.h"
#include "cuda_check.h"
#endif

// *sum = values[0] + … + values[n - 1]. Device pointers. Values lie within ±30, and *sum starts as garbage.
void reduce_sum(const int* values, int* sum, int n);
