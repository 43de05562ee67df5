// threadIdx and its kin. Each member is a property, whose use reads a special register.
#pragma once
#include "../vector_types.h"

#define WARPLAB_BUILT_IN(name, special)                                                      \
  struct __##name##_t {                                                                      \
    __declspec(property(get = read_x)) unsigned x;                                           \
    __declspec(property(get = read_y)) unsigned y;                                           \
    __declspec(property(get = read_z)) unsigned z;                                           \
    static WARPLAB_DEVICE unsigned read_x() { return __nvvm_read_ptx_sreg_##special##_x(); } \
    static WARPLAB_DEVICE unsigned read_y() { return __nvvm_read_ptx_sreg_##special##_y(); } \
    static WARPLAB_DEVICE unsigned read_z() { return __nvvm_read_ptx_sreg_##special##_z(); } \
    WARPLAB_DEVICE operator uint3() const { return {x, y, z}; }                              \
    WARPLAB_DEVICE operator dim3() const { return {x, y, z}; }                               \
  };                                                                                         \
  static const __device__ __##name##_t name{};

WARPLAB_BUILT_IN(threadIdx, tid)
WARPLAB_BUILT_IN(blockIdx, ctaid)
WARPLAB_BUILT_IN(blockDim, ntid)
WARPLAB_BUILT_IN(gridDim, nctaid)

#undef WARPLAB_BUILT_IN

static const __device__ int warpSize = 32;
