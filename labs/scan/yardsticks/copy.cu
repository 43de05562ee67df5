// Ceiling: one copy that moves as many bytes as the scan reads and writes.
#include "device_copy.h"
#include "scan.h"

void exclusive_scan(const int* /*in*/, int* /*out*/, int n) { warplab::move_bytes(2 * sizeof(int) * n); }
