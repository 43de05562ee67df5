// CUDA for a host compiler. The emulator includes this ahead of every file, as nvcc does its own.
// `__global__`, `__shared__`, `__launch_bounds__` and <<< >>> are left for the rewriter.
#pragma once
#include "emu/atomics.h"
#include "emu/intrinsics.h"
#include "emu/launch.h"
#include "emu/runtime_api.h"
#include "emu/vector_types.h"
#include "emu/warp.h"

#define __CUDACC__ 1
#define __CUDA_ARCH__ 750
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define CUDART_VERSION 12000
#define WARPLAB_EMULATOR 1

#ifndef __CUDA__  // see emu/for_editors.h
#define __host__
#define __device__ __attribute__((aligned(EMU_DEVICE_MARK)))
#define __constant__ __attribute__((aligned(EMU_CONSTANT_MARK)))
#define __managed__ __attribute__((aligned(EMU_MANAGED_MARK)))
#endif
#define __forceinline__ inline
#define __grid_constant__
#define __maxnreg__(count)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_assume(condition) static_cast<void>(0)
