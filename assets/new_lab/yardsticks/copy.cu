// Ceiling: one copy that moves as many bytes as the lab reads and writes.
#include "device_copy.h"
#include "new_lab.h"

void reverse_vector(const int* /*in*/, int* /*out*/, int n) { warplab::move_bytes(2 * sizeof(int) * n); }
