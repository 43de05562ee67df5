// Defines a function that is one PTX instruction with no side effects. Each type is given by PTX's name for it.
#pragma once
#include "../host_defines.h"

#define WARPLAB_TYPE_s16 short
#define WARPLAB_TYPE_u16 unsigned short
#define WARPLAB_TYPE_s32 int
#define WARPLAB_TYPE_u32 unsigned
#define WARPLAB_TYPE_s64 long long
#define WARPLAB_TYPE_u64 unsigned long long
#define WARPLAB_TYPE_f32 float
#define WARPLAB_TYPE_f64 double

#define WARPLAB_REGISTER_s16 "h"
#define WARPLAB_REGISTER_u16 "h"
#define WARPLAB_REGISTER_s32 "r"
#define WARPLAB_REGISTER_u32 "r"
#define WARPLAB_REGISTER_s64 "l"
#define WARPLAB_REGISTER_u64 "l"
#define WARPLAB_REGISTER_f32 "f"
#define WARPLAB_REGISTER_f64 "d"

#define WARPLAB_INSTRUCTION_1(name, instruction, out, in)                                        \
  WARPLAB_DEVICE WARPLAB_TYPE_##out name(WARPLAB_TYPE_##in x) {                                  \
    WARPLAB_TYPE_##out result;                                                                   \
    asm(instruction " %0, %1;" : "=" WARPLAB_REGISTER_##out(result) : WARPLAB_REGISTER_##in(x)); \
    return result;                                                                               \
  }

#define WARPLAB_INSTRUCTION_2(name, instruction, type)                                    \
  WARPLAB_DEVICE WARPLAB_TYPE_##type name(WARPLAB_TYPE_##type x, WARPLAB_TYPE_##type y) { \
    WARPLAB_TYPE_##type result;                                                           \
    asm(instruction " %0, %1, %2;"                                                        \
        : "=" WARPLAB_REGISTER_##type(result)                                             \
        : WARPLAB_REGISTER_##type(x), WARPLAB_REGISTER_##type(y));                        \
    return result;                                                                        \
  }

#define WARPLAB_INSTRUCTION_3(name, instruction, type)                                                           \
  WARPLAB_DEVICE WARPLAB_TYPE_##type name(WARPLAB_TYPE_##type x, WARPLAB_TYPE_##type y, WARPLAB_TYPE_##type z) { \
    WARPLAB_TYPE_##type result;                                                                                  \
    asm(instruction " %0, %1, %2, %3;"                                                                           \
        : "=" WARPLAB_REGISTER_##type(result)                                                                    \
        : WARPLAB_REGISTER_##type(x), WARPLAB_REGISTER_##type(y), WARPLAB_REGISTER_##type(z));                   \
    return result;                                                                                               \
  }
