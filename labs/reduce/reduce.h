#pragma once
#include <cstdint>

#ifdef __CUDACC__
#include "block_shape.h"
#include "cuda_check.h"
#endif

// *sum = values[0] + … + values[n - 1], exactly. Device pointers. A value may be any int.
void reduce_sum(const int* values, std::int64_t* sum, int n);
