#include "async_copy.h"
#include "probe.h"

// race 2 64
PROBE(all_add_to_one_element) {
  p[0] += 1;  // <--
}

// race 2 64
PROBE(blocks_write_the_same_elements) {
  p[own_rank()] = static_cast<int>(blockIdx.x);  // <--
}

// race 2 64
PROBE(a_barrier_does_not_order_blocks) {
  if (blockIdx.x == 0) p[own_rank()] = 1;  // <--
  __syncthreads();
  assert(p[63 - own_rank()] < 2);  // <--
}

// race 1 64
PROBE(atomics_after_a_plain_store) {
  if (own_rank() == 0) p[0] = 5;  // <--
  atomicAdd(p, 1);                // <--
}

// race 1 64
PROBE(volatile_in_place_of_a_barrier) {
  volatile __shared__ int sums[64];
  const int t = own_rank();
  sums[t] = t;
  __syncthreads();
  if (t < 16) sums[t] = sums[t + 16];  // <--
  if (t < 8) sums[t] = sums[t + 8];    // <--
}

// race 1 64
PROBE(volatile_in_place_of_an_atomic) {
  volatile int* const count = p;
  *count = *count + 1;  // <--
}

// race 2 1
PROBE(flag_without_a_fence) {
  volatile int* const flag = p;
  if (blockIdx.x == 0) {
    p[1] = 5;  // <--
    *flag = 1;
  } else {
    while (*flag == 0) {
    }
    asm volatile("" ::: "memory");
    p[2] = p[1];  // <--
  }
}

// race 2 1
PROBE(fence_with_an_unrelated_atomic) {
  if (blockIdx.x == 0) p[1] = 5;  // <--
  __threadfence();
  const int turn = atomicAdd(p + 10 + blockIdx.x, 1);
  if (blockIdx.x == 1) p[2] = p[1 + turn];  // <--
}

// race 2 1
PROBE(fence_of_the_block_between_blocks) {
  if (blockIdx.x == 0) p[1] = 5;  // <--
  __threadfence_block();
  if (atomicAdd(p, 1) == 1) p[2] = p[blockIdx.x];  // <--
}

// race 1 32
PROBE(vote_in_place_of_syncwarp) {
  __shared__ int values[32];
  values[own_rank()] = p[0];                                                    // <--
  if (__any_sync(~0U, p[1] == 0)) p[2 + own_rank()] = values[31 - own_rank()];  // <--
}

// race 1 64
PROBE(syncwarp_between_warps) {
  __shared__ int values[64];
  values[own_rank()] = own_rank();  // <--
  __syncwarp();
  p[own_rank()] = values[63 - own_rank()];  // <--
}

// race 1 32
PROBE(syncwarp_of_half_a_warp) {
  __shared__ int values[32];
  values[own_rank()] = own_rank();  // <--
  __syncwarp(own_rank() < 16 ? 0xffff : 0xffff0000);
  p[own_rank()] = values[own_rank() ^ 16];  // <--
}

// race 1 64
PROBE(write_after_the_reads_of_another_warp) {
  __shared__ int value;
  if (own_rank() == 0) value = p[0];
  __syncthreads();
  p[own_rank()] = value;  // <--
  __syncwarp();
  if (own_rank() == 63) value = 2;  // <--
}

// race 1 4
PROBE(byte_within_a_word_that_another_reads) {
  if (own_rank() == 0) p[1] = p[0];                        // <--
  if (own_rank() == 3) reinterpret_cast<char*>(p)[3] = 1;  // <--
}

// race 1 64
PROBE(barrier_does_not_wait_for_a_copy) {
  __shared__ int tile[64];
  warplab::start_copy(tile + own_rank(), p + own_rank());  // <--
  warplab::end_batch();
  __syncthreads();
  assert(tile[own_rank()] == 0);  // <--
}

// race 1 64
PROBE(wait_that_leaves_the_needed_batch_out) {
  __shared__ int tile[64];
  warplab::start_copy(tile + own_rank(), p + own_rank());  // <--
  warplab::end_batch();
  warplab::wait_for_batches<1>();
  assert(tile[own_rank()] == 0);  // <--
}

// race 1 64
PROBE(wait_for_own_copy_but_read_another) {
  __shared__ int tile[64];
  warplab::start_copy(tile + own_rank(), p + own_rank());  // <--
  warplab::end_batch();
  warplab::wait_for_batches<0>();
  assert(tile[63 - own_rank()] <= 0);  // <--
}

// nothing 1 64
PROBE(wait_and_then_a_barrier) {
  __shared__ int tile[64];
  warplab::start_copy(tile + own_rank(), p + own_rank());
  warplab::end_batch();
  warplab::wait_for_batches<0>();
  __syncthreads();
  assert(tile[63 - own_rank()] == 0);
}

// nothing 1 64
PROBE(bytes_of_one_word_after_syncwarp) {
  __shared__ char bytes[64];
  bytes[own_rank()] = static_cast<char>(own_rank());
  __syncwarp();
  assert(bytes[own_rank() ^ 1] == (own_rank() ^ 1));
}

// nothing 2 64
PROBE(compare_and_swap_loop) {
  int old = *p;
  for (int assumed = old + 1; old != assumed;) {
    assumed = old;
    old = atomicCAS(p, assumed, assumed + own_rank());
  }
}

// nothing 2 64
PROBE(spin_lock) {
  while (atomicCAS(p, 0, 1) != 0) {
  }
  __threadfence();
  const int turn = ++p[1];
  p[2] = turn;
  __threadfence();
  atomicExch(p, 0);
}

// nothing 40 64
PROBE(last_block_adds_up) {
  __shared__ bool is_last;
  if (own_rank() == 5) p[1 + blockIdx.x] = 1;
  __threadfence();
  __syncthreads();
  if (own_rank() == 0) is_last = atomicAdd(p, 1) == 39;
  __syncthreads();
  if (is_last && own_rank() < 40) assert(p[1 + own_rank()] == 1);
}

// nothing 20 1
PROBE(each_block_waits_for_the_next) {
  volatile int* const flags = p;
  while (blockIdx.x < 19 && flags[blockIdx.x + 1] == 0) {
  }
  __threadfence();
  p[32] += 1;
  assert(p[32] == 20 - blockIdx.x);
  __threadfence();
  flags[blockIdx.x] = 1;
}

// nothing 1 96
PROBE(named_barrier_between_two_warps) {
  __shared__ int values[32];
  if (own_rank() >= 64) {
    values[own_rank() - 64] = 7;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else if (own_rank() < 32) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    assert(values[31 - own_rank()] == 7);
  }
}

// race 1 96
PROBE(named_barrier_leaves_a_warp_out) {
  __shared__ int values[32];
  if (own_rank() < 32) values[own_rank()] = p[0];  // <--
  if (own_rank() >= 32) asm volatile("bar.sync 1, 64;" ::: "memory");
  if (own_rank() >= 64) assert(values[95 - own_rank()] == 0);  // <--
}

__device__ inline void arrive_and_wait(unsigned long long* barrier, bool waits) {
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(barrier));
  unsigned long long state = 0;
  asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(state) : "r"(address) : "memory");
  for (int done = 0; waits && done == 0;) {
    asm volatile("{.reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p;}"
                 : "=r"(done)
                 : "r"(address), "l"(state)
                 : "memory");
  }
}

__device__ inline void trade_through_mbarrier(bool waits) {
  __shared__ unsigned long long barrier;
  __shared__ int values[64];
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(&barrier));
  if (own_rank() == 0) asm volatile("mbarrier.init.shared.b64 [%0], 64;" ::"r"(address) : "memory");
  values[own_rank()] = 0;
  __syncthreads();
  values[own_rank()] = own_rank();  // <--
  arrive_and_wait(&barrier, waits);
  assert(values[63 - own_rank()] == 63 - own_rank() || !waits);  // <--
  if (!waits) assert(values[63 - own_rank()] >= 0);              // <--
}

// nothing 1 64
PROBE(mbarrier_that_is_waited_for) { trade_through_mbarrier(true); }

// race 1 64
PROBE(mbarrier_that_is_not_waited_for) { trade_through_mbarrier(false); }

// The compiler loads the variables of the next four in threads that the source keeps away from them.

// nothing 1 64
PROBE(each_warp_chooses_its_own_variable) {
  __shared__ int first;
  __shared__ int second;
  if (own_rank() == 0) first = p[0];
  if (own_rank() == 32) second = p[32];
  __syncwarp();
  p[own_rank()] = own_rank() < 32 ? first + 1 : second * 2;
}

// race 1 64
PROBE(each_warp_chooses_the_variable_of_the_other) {
  __shared__ int first;
  __shared__ int second;
  if (own_rank() == 0) first = p[0];     // <--
  if (own_rank() == 32) second = p[32];  // <--
  __syncwarp();
  p[own_rank()] = own_rank() >= 32 ? first + 1 : second * 2;  // <--
}

// nothing 1 64
PROBE(one_thread_sums_into_a_variable) {
  __shared__ int sum;
  if (own_rank() == 0) sum = 0;
  for (int i = 0; i < 40 + p[63]; ++i) {
    if (p[i] == own_rank()) sum += i;
  }
  __syncthreads();
  assert(sum == 780);
}

// nothing 1 64
PROBE(three_of_four_elements_are_read) {
  __shared__ __align__(16) int four[4];
  if (own_rank() < 4) four[own_rank()] = p[own_rank()];
  __syncthreads();
  if (own_rank() == 3) four[2] = 9;
  p[own_rank()] = four[0] + four[1] + four[3];
}
