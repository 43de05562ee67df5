#pragma once
#include "emu/small_float.h"

using __half = emu::SmallFloat<10>;
using __half2 = emu::SmallPair<10>;
using half = __half;
using half2 = __half2;

EMU_SMALL_INTRINSICS(__half, __half2, half, half2)
