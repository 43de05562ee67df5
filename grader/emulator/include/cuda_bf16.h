#pragma once
#include "emu/small_float.h"

using __nv_bfloat16 = emu::SmallFloat<7>;
using __nv_bfloat162 = emu::SmallPair<7>;
using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

EMU_SMALL_INTRINSICS(__nv_bfloat16, __nv_bfloat162, bfloat16, bfloat162)
