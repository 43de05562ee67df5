// Shuffles, votes, matches and reductions among the lanes of a warp.
#pragma once
#include "../host_defines.h"

// The last operand of shfl holds the bits of a lane's number that select its segment, and the lane at its end.
#define WARPLAB_SHUFFLE_32(name, mode, Lane, end, T, constraint)                           \
  WARPLAB_DEVICE T name(unsigned mask, T value, Lane lane, int width = 32) {               \
    T result;                                                                              \
    asm volatile("shfl.sync." mode ".b32 %0, %1, %2, %3, %4;"                              \
                 : "=" constraint(result)                                                  \
                 : constraint(value), "r"(lane), "r"((32 - width) << 8 | end), "r"(mask)); \
    return result;                                                                         \
  }

#define WARPLAB_SHUFFLE_64(name, Lane, T)                                                       \
  WARPLAB_DEVICE T name(unsigned mask, T value, Lane lane, int width = 32) {                    \
    const auto bits = __builtin_bit_cast(unsigned long long, value);                            \
    const unsigned long long low = name(mask, static_cast<unsigned>(bits), lane, width);        \
    const unsigned long long high = name(mask, static_cast<unsigned>(bits >> 32), lane, width); \
    return __builtin_bit_cast(T, high << 32 | low);                                             \
  }

#define WARPLAB_SHUFFLE(name, mode, Lane, end)             \
  WARPLAB_SHUFFLE_32(name, mode, Lane, end, int, "r")      \
  WARPLAB_SHUFFLE_32(name, mode, Lane, end, unsigned, "r") \
  WARPLAB_SHUFFLE_32(name, mode, Lane, end, float, "f")    \
  WARPLAB_SHUFFLE_64(name, Lane, long)                     \
  WARPLAB_SHUFFLE_64(name, Lane, unsigned long)            \
  WARPLAB_SHUFFLE_64(name, Lane, long long)                \
  WARPLAB_SHUFFLE_64(name, Lane, unsigned long long)       \
  WARPLAB_SHUFFLE_64(name, Lane, double)

WARPLAB_SHUFFLE(__shfl_sync, "idx", int, 31)
WARPLAB_SHUFFLE(__shfl_up_sync, "up", unsigned, 0)
WARPLAB_SHUFFLE(__shfl_down_sync, "down", unsigned, 31)
WARPLAB_SHUFFLE(__shfl_xor_sync, "bfly", int, 31)

#define WARPLAB_VOTE(name, mode)                                                                                      \
  WARPLAB_DEVICE int name(unsigned mask, int condition) {                                                             \
    int result;                                                                                                       \
    asm volatile("{ .reg .pred p, q; setp.ne.s32 p, %1, 0; vote.sync." mode ".pred q, p, %2; selp.s32 %0, 1, 0, q; }" \
                 : "=r"(result)                                                                                       \
                 : "r"(condition), "r"(mask));                                                                        \
    return result;                                                                                                    \
  }

WARPLAB_VOTE(__all_sync, "all")
WARPLAB_VOTE(__any_sync, "any")
WARPLAB_VOTE(__uni_sync, "uni")

WARPLAB_DEVICE unsigned __ballot_sync(unsigned mask, int condition) {
  unsigned lanes;
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
               : "=r"(lanes)
               : "r"(condition), "r"(mask));
  return lanes;
}

WARPLAB_DEVICE unsigned __activemask() {
  unsigned lanes;
  asm volatile("activemask.b32 %0;" : "=r"(lanes));
  return lanes;
}

#define WARPLAB_MATCH(T, type, constraint)                                                            \
  WARPLAB_DEVICE unsigned __match_any_sync(unsigned mask, T value) {                                  \
    unsigned lanes;                                                                                   \
    asm volatile("match.any.sync." type " %0, %1, %2;" : "=r"(lanes) : constraint(value), "r"(mask)); \
    return lanes;                                                                                     \
  }                                                                                                   \
  WARPLAB_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* all_equal) {                  \
    unsigned lanes;                                                                                   \
    asm volatile("match.all.sync." type " %0, %1, %2;" : "=r"(lanes) : constraint(value), "r"(mask)); \
    *all_equal = lanes != 0;                                                                          \
    return lanes;                                                                                     \
  }

WARPLAB_MATCH(int, "b32", "r")
WARPLAB_MATCH(unsigned, "b32", "r")
WARPLAB_MATCH(float, "b32", "f")
WARPLAB_MATCH(long, "b64", "l")
WARPLAB_MATCH(unsigned long, "b64", "l")
WARPLAB_MATCH(long long, "b64", "l")
WARPLAB_MATCH(unsigned long long, "b64", "l")
WARPLAB_MATCH(double, "b64", "d")

#define WARPLAB_REDUCE(operation, T, type)                                                                 \
  WARPLAB_DEVICE T __reduce_##operation##_sync(unsigned mask, T value) {                                   \
    T result;                                                                                              \
    asm volatile("redux.sync." #operation "." type " %0, %1, %2;" : "=r"(result) : "r"(value), "r"(mask)); \
    return result;                                                                                         \
  }

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
WARPLAB_REDUCE(add, int, "s32")
WARPLAB_REDUCE(min, int, "s32")
WARPLAB_REDUCE(max, int, "s32")
WARPLAB_REDUCE(add, unsigned, "u32")
WARPLAB_REDUCE(min, unsigned, "u32")
WARPLAB_REDUCE(max, unsigned, "u32")
WARPLAB_REDUCE(and, unsigned, "b32")
WARPLAB_REDUCE(or, unsigned, "b32")
WARPLAB_REDUCE(xor, unsigned, "b32")
#endif

#undef WARPLAB_SHUFFLE_32
#undef WARPLAB_SHUFFLE_64
#undef WARPLAB_SHUFFLE
#undef WARPLAB_VOTE
#undef WARPLAB_MATCH
#undef WARPLAB_REDUCE
