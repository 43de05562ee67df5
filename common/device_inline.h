#pragma once

// For the kit's device functions. A finding inside one should name the line that calls it. nvcc's PTX tells where a
// function was inlined; clang's does not, so there the function gets no lines of its own.
#ifdef __clang__
#define WARPLAB_DEVICE_INLINE __device__ inline __attribute__((always_inline, nodebug))
#else
#define WARPLAB_DEVICE_INLINE __device__ inline
#endif
