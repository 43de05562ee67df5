#pragma once

#ifdef __CUDACC__
#include "block_shape.h"
#include "cuda_check.h"
#endif

// out[0] = 0, and out[i] = in[0] + … + in[i - 1]. Device pointers. No sum of neighbouring elements overflows.
void exclusive_scan(const int* in, int* out, int n);
