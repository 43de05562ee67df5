// Ceiling: one copy that moves as many bytes as the transposition reads and writes.
#include "device_copy.h"
#include "transpose.h"

void transpose(const float* /*in*/, float* /*out*/, int rows, int columns) {
  warplab::move_bytes(2 * sizeof(float) * rows * columns);
}
