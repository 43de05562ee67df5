// Atomic functions. They are written in PTX, since LLVM's own atomics may bring fences, which would hide races.
#pragma once
#include "../vector_types.h"

#define WARPLAB_ATOMIC(name, instruction, T, constraint) \
  WARPLAB_DEVICE T name(T* address, T value) {           \
    T old;                                               \
    asm volatile("atom" instruction " %0, [%1], %2;"     \
                 : "=" constraint(old)                   \
                 : "l"(address), constraint(value)       \
                 : "memory");                            \
    return old;                                          \
  }

#define WARPLAB_ATOMIC_CAS(name, instruction, T, constraint)             \
  WARPLAB_DEVICE T name(T* address, T expected, T value) {               \
    T old;                                                               \
    asm volatile("atom" instruction " %0, [%1], %2, %3;"                 \
                 : "=" constraint(old)                                   \
                 : "l"(address), constraint(expected), constraint(value) \
                 : "memory");                                            \
    return old;                                                          \
  }

#define WARPLAB_ATOMIC_BITS(define, name, instruction)                                       \
  define(name, instruction ".b32", int, "r") define(name, instruction ".b32", unsigned, "r") \
      define(name, instruction ".b64", unsigned long long, "l")

#define WARPLAB_ATOMIC_LOGIC(name, instruction)          \
  WARPLAB_ATOMIC_BITS(WARPLAB_ATOMIC, name, instruction) \
  WARPLAB_ATOMIC(name, instruction ".b64", long long, "l")

#define WARPLAB_ATOMIC_ORDER(name, instruction)            \
  WARPLAB_ATOMIC(name, instruction ".s32", int, "r")       \
  WARPLAB_ATOMIC(name, instruction ".u32", unsigned, "r")  \
  WARPLAB_ATOMIC(name, instruction ".s64", long long, "l") \
  WARPLAB_ATOMIC(name, instruction ".u64", unsigned long long, "l")

#define WARPLAB_ATOMICS(suffix, scope)                                           \
  WARPLAB_ATOMIC(atomicAdd##suffix, scope ".add.u32", int, "r")                  \
  WARPLAB_ATOMIC(atomicAdd##suffix, scope ".add.u32", unsigned, "r")             \
  WARPLAB_ATOMIC(atomicAdd##suffix, scope ".add.u64", unsigned long long, "l")   \
  WARPLAB_ATOMIC(atomicAdd##suffix, scope ".add.f32", float, "f")                \
  WARPLAB_ATOMIC(atomicAdd##suffix, scope ".add.f64", double, "d")               \
  WARPLAB_ATOMIC(atomicInc##suffix, scope ".inc.u32", unsigned, "r")             \
  WARPLAB_ATOMIC(atomicDec##suffix, scope ".dec.u32", unsigned, "r")             \
  WARPLAB_ATOMIC_ORDER(atomicMin##suffix, scope ".min")                          \
  WARPLAB_ATOMIC_ORDER(atomicMax##suffix, scope ".max")                          \
  WARPLAB_ATOMIC_LOGIC(atomicAnd##suffix, scope ".and")                          \
  WARPLAB_ATOMIC_LOGIC(atomicOr##suffix, scope ".or")                            \
  WARPLAB_ATOMIC_LOGIC(atomicXor##suffix, scope ".xor")                          \
  WARPLAB_ATOMIC_BITS(WARPLAB_ATOMIC, atomicExch##suffix, scope ".exch")         \
  WARPLAB_ATOMIC(atomicExch##suffix, scope ".exch.b32", float, "f")              \
  WARPLAB_ATOMIC_BITS(WARPLAB_ATOMIC_CAS, atomicCAS##suffix, scope ".cas")       \
  WARPLAB_DEVICE int atomicSub##suffix(int* address, int value) {                \
    return atomicAdd##suffix(address, static_cast<int>(0U - value));             \
  }                                                                              \
  WARPLAB_DEVICE unsigned atomicSub##suffix(unsigned* address, unsigned value) { \
    return atomicAdd##suffix(address, 0U - value);                               \
  }

WARPLAB_ATOMICS(, "")
WARPLAB_ATOMICS(_block, ".cta")
WARPLAB_ATOMICS(_system, ".sys")
WARPLAB_ATOMIC_CAS(atomicCAS, ".cas.b16", unsigned short, "h")

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
// Each element is added atomically by itself.
WARPLAB_DEVICE float2 atomicAdd(float2* address, float2 value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
WARPLAB_DEVICE float4 atomicAdd(float4* address, float4 value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y), atomicAdd(&address->z, value.z),
          atomicAdd(&address->w, value.w)};
}
#endif

#undef WARPLAB_ATOMIC
#undef WARPLAB_ATOMIC_CAS
#undef WARPLAB_ATOMIC_BITS
#undef WARPLAB_ATOMIC_LOGIC
#undef WARPLAB_ATOMIC_ORDER
#undef WARPLAB_ATOMICS
