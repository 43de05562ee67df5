// What every CUDA file sees without asking. These headers stand in for the toolkit's where clang compiles for the
// emulator. Their host half is plain C++, which the emulated runner is compiled against.
#pragma once
#ifdef __CUDA__
#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0

// It comes first, since it declares the device's overloads of what the standard headers then bring into std.
#include "device/standard_library.h"
// The rest, in any order.
#include "device/atomics.h"
#include "device/built_in_variables.h"
#include "device/float_intrinsics.h"
#include "device/integer_intrinsics.h"
#include "device/memory.h"
#include "device/min_max.h"
#include "device/simd_intrinsics.h"
#include "device/synchronization.h"
#include "device/textures.h"
#include "device/warp.h"
#include "driver_types.h"

// clang turns <<< >>> into a call of one of these, depending on the toolkit that it takes to be there.
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared = 0,
                                                cudaStream_t stream = nullptr);
extern "C" unsigned cudaConfigureCall(dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = nullptr);
#endif

#include "channel_descriptor.h"
#include "cuda_runtime_api.h"
#include "driver_functions.h"
#include "host/occupancy.h"
#include "host/overloads.h"
#include "vector_functions.h"

#define __CUDA_RUNTIME_H__
