// __half: a sign, 5 bits of exponent and 10 of fraction.
#pragma once
#include "device/small_float.h"

#define WARPLAB_ONE __half
#define WARPLAB_TWO __half2
#define WARPLAB_RAW __half_raw
#define WARPLAB_RAW_TWO __half2_raw
#define WARPLAB_NAME(before, after) before##half##after
#define WARPLAB_PTX "f16"
#define WARPLAB_FRACTION 10
#include "device/small_float_types.inc"
// The types must come first.
#include "device/small_float_operations.inc"

using half = __half;
using half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;

template <>
inline cudaChannelFormatDesc cudaCreateChannelDesc<__half>() {
  return cudaCreateChannelDescHalf();
}
