// Ceiling: one copy that moves as many bytes as the histogram reads.
#include "device_copy.h"
#include "histogram.h"

void histogram(const std::uint8_t* /*bytes*/, unsigned* /*counts*/, int n) { warplab::move_bytes(n); }
