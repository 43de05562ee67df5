// Each kernel in this folder gets 64 ints of zero. Its comment gives the kind of the first finding, or `nothing`, and
// then its blocks and threads. An arrow marks each line that may be blamed. See unit/emulator.cpp.
#pragma once
#include <cassert>
#include <cstdio>
#include <cstring>

#define PROBE(name) extern "C" __global__ void name(int* p)

__device__ inline int own_rank() { return static_cast<int>(threadIdx.x); }
