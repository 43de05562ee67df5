// __nv_bfloat16: a sign, 8 bits of exponent and 7 of fraction.
#pragma once
#include "cuda_fp16.h"

#define WARPLAB_ONE __nv_bfloat16
#define WARPLAB_TWO __nv_bfloat162
#define WARPLAB_RAW __nv_bfloat16_raw
#define WARPLAB_RAW_TWO __nv_bfloat162_raw
#define WARPLAB_NAME(before, after) before##bfloat16##after
#define WARPLAB_PTX "bf16"
#define WARPLAB_FRACTION 7
#include "device/small_float_types.inc"
// The types must come first.
#include "device/small_float_operations.inc"

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;
