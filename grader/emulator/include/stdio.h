// As with nvcc, a kernel can call printf only if the file includes this header.
#ifdef __CUDA__
#include "host_defines.h"

// clang turns it into a call of vprintf, which the engine serves.
extern "C" __device__ int printf(const char* format, ...);
#endif

#include_next <stdio.h>
