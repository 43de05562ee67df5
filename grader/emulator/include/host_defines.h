// CUDA's qualifiers. For a compiler that knows no CUDA, such as the one that builds the runner, they are empty.
#pragma once
#ifndef __cplusplus
#error a file in C needs the CUDA Toolkit
#endif

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(threads, ...) \
  __attribute__((launch_bounds(threads __VA_OPT__(, ) WARPLAB_FIRST(__VA_ARGS__))))
// clang has no managed variables. The runner finds them by this section, and lets kernels use the host's copy.
#ifdef __CUDA_ARCH__
#define __managed__ __device__
#else
#define __managed__ __device__ __attribute__((section("cuda_managed")))
#endif
// From clang 15 on this is a keyword. The standard library has it inside __attribute__, where a macro must be empty.
#if __clang_major__ < 15
#define __noinline__
#endif
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

#define WARPLAB_FIRST(first, ...) first

#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __grid_constant__
// Clusters need nvcc. This makes the name show in an error, by which the grader knows that it is CUDA's.
#define __cluster_dims__(...) __attribute__((aligned(__cluster_dims__)))
#define __maxnreg__(registers)
#define CUDARTAPI
#define CUDART_CB

// clang's PTX does not say where a function was inlined. Without lines of its own, it gets the line of its caller.
#ifdef __clang__
#define WARPLAB_INLINE inline __attribute__((always_inline, nodebug))
#else
#define WARPLAB_INLINE inline
#endif
#define WARPLAB_DEVICE __device__ WARPLAB_INLINE
#define WARPLAB_HOST_DEVICE __host__ __device__ WARPLAB_INLINE
