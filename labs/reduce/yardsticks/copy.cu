// Ceiling: one copy that moves as many bytes as the sum reads.
#include "device_copy.h"
#include "reduce.h"

void reduce_sum(const int* /*values*/, std::int64_t* /*sum*/, int n) { warplab::move_bytes(sizeof(int) * n); }
