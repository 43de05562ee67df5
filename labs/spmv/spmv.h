#pragma once

#ifdef __CUDACC__
#include "block_shape.h"
#include "cuda_check.h"
#endif

// y = A · x, for a square matrix in CSR form. Device pointers. Row r has the entries from row_starts[r] up to but not
// including row_starts[r + 1], and may have none. Within a row, columns come in any order and may repeat.
void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int rows,
          int entries);
