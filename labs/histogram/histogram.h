#pragma once
#include <cstdint>

#ifdef __CUDACC__
#include "block_shape.h"
#include "cuda_check.h"
#endif

// counts[v] = how many of the n bytes equal v, for each of the 256 values. Device pointers.
void histogram(const std::uint8_t* bytes, unsigned* counts, int n);
