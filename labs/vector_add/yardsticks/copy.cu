// Ceiling: one copy that moves as many bytes as the sum reads and writes.
#include "device_copy.h"
#include "vector_add.h"

void vector_add(const int* /*a*/, const int* /*b*/, int* /*c*/, int n) { warplab::move_bytes(3 * sizeof(int) * n); }
