// Ceiling: one copy that moves as many bytes as the product must read and write.
#include "device_copy.h"
#include "spmv.h"

void spmv(const int* /*row_starts*/, const int* /*columns*/, const float* /*values*/, const float* /*x*/, float* /*y*/,
          int rows, int entries) {
  warplab::move_bytes(8ULL * entries + 12ULL * rows);
}
