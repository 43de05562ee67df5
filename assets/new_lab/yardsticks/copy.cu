// Ceiling: one copy that moves as many bytes as the sum reads.
#include "device_copy.h"
#include "new_lab.h"

void reduce_sum(const int* /*values*/, int* /*sum*/, int n) { warplab::move_bytes(sizeof(int) * n); }
