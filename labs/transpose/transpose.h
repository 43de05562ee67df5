#pragma once

#ifdef __CUDACC__
#include "block_shape.h"
#include "cuda_check.h"
#endif

// out[column][row] = in[row][column]. Device pointers to row-major matrices: in is rows × columns, out columns × rows.
void transpose(const float* in, float* out, int rows, int columns);
