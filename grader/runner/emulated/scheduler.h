// Runs the threads of one block as fibers, each until it waits or ends.
#pragma once
#include "grader/runner/emulated/execution.h"

namespace emu {

struct Body {
  void (*function)(void*);
  void* closure;
};

// False when the block was given up.
bool run_block(const Body& body, const dim3& grid, const dim3& shape, const uint3& index);

// These are for the running thread.
void start_checking();
[[noreturn]] void give_up_block();
// Returns how many threads came with a true predicate.
int wait_at_barrier(CodeAddress address, bool predicate);
// Afterwards the thread's `partners` and `received` hold the lanes that took part, and what they offered.
const Thread& wait_for_lanes(State state, CodeAddress address, unsigned mask, std::uint64_t offered);
// Now and then gives way, so that a thread that spins lets the one that it waits for run.
void synchronise_through_memory(bool acquires);
void fence();

// An access to the thread's own stack costs 1.
inline constexpr std::int64_t checked_access_cost = 3;

inline void spend(std::int64_t cost) {
  execution.budget -= cost;
  if (execution.budget < 0) give_up_block();
}

}  // namespace emu
