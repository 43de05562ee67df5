#include "probe.h"

// divergent_barrier 1 64
PROBE(barriers_in_two_branches) {
  if (own_rank() % 2 == 0) {
    atomicAdd(p, 1);
    __syncthreads();  // <--
    atomicMin(p + 2, 1);
  } else {
    atomicMax(p + 1, 1);
    __syncthreads();  // <--
    atomicOr(p + 3, 1);
  }
}

// divergent_barrier 1 64
PROBE(lanes_that_the_mask_names_stay_away) {
  if (own_rank() < 16) __syncwarp();  // <--
  __syncthreads();                    // <--
}

// divergent_barrier 1 32
PROBE(mask_that_leaves_the_lane_out) {
  __syncwarp(0xffff);  // <--
}

// nothing 1 64
PROBE(threads_that_have_returned_do_not_count) {
  if (own_rank() > 40) return;
  assert(__syncthreads_count(own_rank() % 2) == 20);
}

// nothing 1 32
PROBE(shuffles_meet_across_branches) {
  int value = 0;
  if (own_rank() % 2 == 0) {
    value = __shfl_xor_sync(~0U, own_rank(), 1);
    p[own_rank()] = 1;
  } else {
    value = __shfl_xor_sync(~0U, own_rank(), 1, 2);
    atomicAdd(p + 32, 1);
  }
  assert(value == (own_rank() ^ 1));
}

// uninitialized_read 1 20
PROBE(shuffle_from_a_lane_that_is_not_there) {
  p[own_rank()] = __shfl_down_sync(~0U, own_rank(), 1);  // <--
}

// nothing 1 32
PROBE(lanes_meet_again_after_a_loop_and_a_continue) {
  for (int round = 0; round < 4 + p[63]; ++round) {
    assert(__activemask() == ~0U);
    if ((own_rank() + round) % 3 == 0) continue;
    for (int i = 0; i < own_rank(); ++i) atomicAdd(p, 1);
  }
  assert(__activemask() == ~0U);
}

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ __noinline__ int negated(int n) { return -n; }
__device__ int (*functions[2])(int) = {fibonacci, negated};

// nothing 1 12
PROBE(recursion_and_function_pointers) {
  constexpr int known[] = {0, -1, 1, -3, 3, -5, 8, -7, 21, -9, 55, -11};
  assert(functions[own_rank() % 2](own_rank()) == known[own_rank()]);
}

// crash 1 1
PROBE(call_through_a_wild_pointer) {
  p[2] = (*reinterpret_cast<int (**)(int)>(p))(1);  // <--
}

// nothing 1 8
PROBE(switch_with_many_cases) {
  switch (own_rank()) {
    case 0:
      atomicAdd(p, 1);
      break;
    case 1:
      atomicOr(p + 1, 2);
      break;
    case 2:
      atomicMax(p + 2, 3);
      break;
    case 3:
      atomicXor(p + 3, 4);
      break;
    case 4:
      atomicExch(p + 4, 5);
      break;
    default:
      p[own_rank()] = own_rank() + 1;
  }
  assert(p[own_rank()] == own_rank() + 1);
}

// crash 1 64
PROBE(failed_assertion) {
  assert(own_rank() < 63);  // <--
}

// timeout 1 64
PROBE(flag_that_nothing_sets) {
  volatile int* const flag = p;
  // clang-format off
  while (own_rank() == 5 && *flag == 0) {}  // <--
  // clang-format on
}

// timeout 1 64
PROBE(stride_of_zero) {
  const int stride = p[0];
  const int end = p[1] + 100;
  __syncthreads();
  for (int i = own_rank(); i < end; i += stride) atomicAdd(p + 2, 1);  // <--
}

// unsupported 1 1
PROBE(long_work_is_no_endless_loop) {
  const int end = p[0] + 2000000000;
  for (int i = 0; i < end; ++i) atomicAdd(p + 2, 1);  // <--
}

// unsupported 1 1
PROBE(instruction_that_the_emulator_lacks) {
  asm volatile("suq.width.b32 %0, [%1];" : "=r"(p[0]) : "l"(1ULL));  // <--
}

// nothing 1 1
PROBE(such_an_instruction_that_no_thread_reaches) {
  if (p[0] != 0) asm volatile("suq.width.b32 %0, [%1];" : "=r"(p[0]) : "l"(1ULL));
}

// nothing 1 1
PROBE(prints) { printf("%d|%5.2f|%s|%c|%llx|%%|%-3u|\n", p[0] - 4, 2.5F, "text", 'x', 1ULL << 40, 7U); }
