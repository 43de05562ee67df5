// Barriers and fences.
#pragma once
#include "../host_defines.h"

// clang has a __syncthreads of its own, but version 14 moves the load of a shared scalar up across it.
WARPLAB_DEVICE void __syncthreads_() { asm volatile("bar.sync 0;" ::: "memory"); }
#define __syncthreads __syncthreads_

WARPLAB_DEVICE int __syncthreads_count(int condition) {
  int count;
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; bar.red.popc.u32 %0, 0, p; }"
               : "=r"(count)
               : "r"(condition)
               : "memory");
  return count;
}

#define WARPLAB_VOTING_BARRIER(name, operation)                                \
  WARPLAB_DEVICE int name(int condition) {                                     \
    int result;                                                                \
    asm volatile("{ .reg .pred p, q; setp.ne.s32 p, %1, 0; bar.red." operation \
                 ".pred q, 0, p; selp.s32 %0, 1, 0, q; }"                      \
                 : "=r"(result)                                                \
                 : "r"(condition)                                              \
                 : "memory");                                                  \
    return result;                                                             \
  }

WARPLAB_VOTING_BARRIER(__syncthreads_and, "and")
WARPLAB_VOTING_BARRIER(__syncthreads_or, "or")

#undef WARPLAB_VOTING_BARRIER

WARPLAB_DEVICE void __syncwarp(unsigned mask = ~0U) { asm volatile("bar.warp.sync %0;" ::"r"(mask) : "memory"); }
WARPLAB_DEVICE void __barrier_sync(unsigned barrier) { asm volatile("barrier.sync %0;" ::"r"(barrier) : "memory"); }
WARPLAB_DEVICE void __barrier_sync_count(unsigned barrier, unsigned threads) {
  asm volatile("barrier.sync %0, %1;" ::"r"(barrier), "r"(threads) : "memory");
}

WARPLAB_DEVICE void __threadfence_block() { asm volatile("membar.cta;" ::: "memory"); }
WARPLAB_DEVICE void __threadfence() { asm volatile("membar.gl;" ::: "memory"); }
WARPLAB_DEVICE void __threadfence_system() { asm volatile("membar.sys;" ::: "memory"); }

WARPLAB_DEVICE void __nanosleep(unsigned nanoseconds) { asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds)); }
WARPLAB_DEVICE void __trap() { asm volatile("trap;" ::: "memory"); }
WARPLAB_DEVICE void __brkpt(int = 0) { asm volatile("brkpt;"); }
