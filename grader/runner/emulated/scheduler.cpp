#include "grader/runner/emulated/scheduler.h"

#include <bit>
#include <cstdlib>
#include <cstring>
#include <span>

#include "grader/runner/emulated/builtins.h"
#include "grader/runner/emulated/faults.h"
#include "grader/runner/emulated/races.h"
#include "grader/runner/emulated/stacks.h"
#include "grader/runner/emulated/symbols.h"
#include "grader/runner/emulated/trace.h"
#include "grader/runner/report.h"

namespace emu {

Execution execution;

namespace {

namespace context = boost::context::detail;
using Warp = std::span<Thread>;

constexpr unsigned atomics_per_turn = 64;

std::array<Thread, most_threads> threads;
context::fcontext_t scheduler = nullptr;
Body running{};
bool given_up = false;
int barrier_votes = 0;

void suspend(State state) {
  settle_write();
  Thread& thread = *execution.thread;
  thread.state = state;
  scheduler = context::jump_fcontext(scheduler, nullptr).fctx;
  if (thread.stop_for_debugger) {
    warplab::stop_for_debugger();
    context::jump_fcontext(scheduler, nullptr);
  }
}

void thread_main(context::transfer_t from) {
  scheduler = from.fctx;
  running.function(running.closure);
  suspend(State::done);
}

void resume(Thread& thread) {
  if (thread.stack == nullptr) {
    thread.stack = take_stack();
    thread.context = context::make_fcontext(thread.stack + stack_bytes, stack_bytes, thread_main);
  }
  execution.thread = &thread;
  execution.unchecked_start = thread.in_kernel ? reinterpret_cast<std::uintptr_t>(thread.stack) : 0;
  execution.unchecked_bytes = thread.in_kernel ? stack_bytes : UINTPTR_MAX;
  set_thread({thread.index.x, thread.index.y, thread.index.z});
  thread.context = context::jump_fcontext(thread.context, nullptr).fctx;
  execution.thread = nullptr;
  execution.unchecked_bytes = 0;
  if (thread.state == State::done) return_stack(std::exchange(thread.stack, nullptr));
}

template <class Test>
unsigned lanes_where(Warp warp, Test test) {
  unsigned lanes = 0;
  for (std::size_t lane = 0; lane < warp.size(); ++lane) lanes |= test(warp[lane]) ? 1U << lane : 0;
  return lanes;
}

// Each of the lanes learns what the others offered and, if the operation orders memory, all that they have seen.
void exchange(Warp warp, unsigned lanes, bool orders) {
  std::array<std::uint64_t, warp_lanes> offered{};
  std::array<Tick, warp_lanes> seen{};
  ++execution.now;
  for (unsigned rest = lanes; rest != 0; rest &= rest - 1) {
    const Thread& thread = warp[std::countr_zero(rest)];
    offered[std::countr_zero(rest)] = thread.offered;
    for (unsigned lane = 0; lane < warp_lanes; ++lane) seen[lane] = std::max(seen[lane], thread.seen[lane]);
  }
  for (unsigned lane = 0; lane < warp.size(); ++lane) {
    const bool named = (warp[std::countr_zero(lanes)].mask >> lane & 1) != 0;  // even if it has returned
    if (named) seen[lane] = execution.now;
  }
  for (unsigned rest = lanes; rest != 0; rest &= rest - 1) {
    Thread& thread = warp[std::countr_zero(rest)];
    thread.state = State::ready;
    thread.partners = lanes;
    thread.received = offered;
    if (orders) thread.seen = seen;
  }
}

// Lets go one group of lanes whose warp operation is complete. __activemask waits until nothing else can go on.
bool release_lanes(Warp warp) {
  const unsigned live = lanes_where(warp, [](const Thread& thread) { return thread.state != State::done; });
  for (const State state : {State::at_warp_operation, State::at_activemask}) {
    for (const Thread& first : warp) {
      if (first.state != state) continue;
      const unsigned arrived = lanes_where(warp, [&](const Thread& thread) {
        return thread.state == state &&
               (state == State::at_activemask ? thread.waits_at == first.waits_at : thread.mask == first.mask);
      });
      if (state == State::at_warp_operation && (first.mask & live & ~arrived) != 0) continue;
      exchange(warp, arrived, state == State::at_warp_operation);
      return true;
    }
  }
  return false;
}

// Returns whether a thread only gave way, and so can still run.
bool run_warp(Warp warp) {
  bool spinning = false;
  do {
    for (Thread& thread : warp) {
      if (thread.state == State::ready && !given_up) resume(thread);
      spinning = spinning || thread.state == State::ready;
    }
  } while (!given_up && release_lanes(warp) && !spinning);
  return spinning;
}

[[noreturn]] void fail_divergent(Thread& waiting, const Thread& absent) {
  // The races and unwritten reads of this block follow from the barrier that was missed.
  drop_held();
  if (trap.at == warplab::Trap::At::fault) {
    waiting.stop_for_debugger = true;
    resume(waiting);
    trap = {};
  }
  const bool warp = waiting.state != State::at_barrier;
  Fault fault{Kind::divergent_barrier,
              {warp ? "a lane that the mask names does not reach this warp operation"
                    : "the live threads of a block do not all reach this barrier"},
              {"move it out of the branch or loop that only some threads take."},
              site_of(waiting.waits_at, thread_name(waiting.id) + " waits here")};
  fault.other = site_of(absent.waits_at, thread_name(absent.id) + " waits here");
  fail(fault);
}

// With no thread able to run, all that have not returned must be at one barrier. False when all have returned.
bool pass_barrier(std::span<Thread> block) {
  Thread* first = nullptr;
  barrier_votes = 0;
  for (Thread& thread : block) {
    execution.block_acquired = std::max(execution.block_acquired, thread.acquired);
    if (thread.state == State::done) continue;
    if (first == nullptr) first = &thread;
    if (thread.waits_at != first->waits_at || thread.mask != first->mask) {
      if (first->state == State::at_barrier && thread.state != State::at_barrier) fail_divergent(thread, *first);
      fail_divergent(*first, thread);
    }
    barrier_votes += static_cast<int>(thread.offered);
  }
  for (Thread& thread : block) {
    if (thread.state != State::done) thread.state = State::ready;
  }
  execution.barrier_passed = ++execution.now;
  return first != nullptr;
}

void begin_block(std::span<Thread> block, const dim3& shape, const uint3& index) {
  execution.block_began = execution.barrier_passed = ++execution.now;
  execution.block_acquired = 0;
  execution.serial = execution.blocks.size();
  execution.blocks.push_back(index);
  execution.block_fenced.push_back(0);
  for (const Region* variable : shared_variables()) std::memset(variable->data(), garbage_byte, variable->bytes);
  for (unsigned rank = 0; rank < block.size(); ++rank) {
    Thread& thread = block[rank];
    thread.state = State::ready;
    thread.index = {rank % shape.x, rank / shape.x % shape.y, rank / shape.x / shape.y};
    thread.id = execution.serial * most_threads + rank;
    thread.in_kernel = false;
    thread.acquired = 0;
  }
}

std::string text_of(const uint3& index) {
  return "(" + std::to_string(index.x) + "," + std::to_string(index.y) + "," + std::to_string(index.z) + ")";
}

}  // namespace

bool run_block(const Body& body, const dim3& grid, const dim3& shape, const uint3& index) {
  const std::span block(threads.data(), std::size_t{shape.x} * shape.y * shape.z);
  set_block({index.x, index.y, index.z}, {shape.x, shape.y, shape.z}, {grid.x, grid.y, grid.z});
  running = body;
  given_up = false;
  begin_block(block, shape, index);
  for (bool spinning = true; !given_up && (spinning || pass_barrier(block));) {
    spinning = false;
    for (std::size_t first = 0; first < block.size(); first += warp_lanes) {
      const Warp warp = block.subspan(first, std::min<std::size_t>(warp_lanes, block.size() - first));
      spinning = run_warp(warp) || spinning;
    }
  }
  for (Thread& thread : block) {
    if (thread.stack != nullptr) return_stack(std::exchange(thread.stack, nullptr));
  }
  send_held();
  if (tracing) trace_end_of_block();
  return !given_up;
}

void start_checking() {
  execution.thread->in_kernel = true;
  execution.unchecked_start = reinterpret_cast<std::uintptr_t>(execution.thread->stack);
  execution.unchecked_bytes = stack_bytes;
}

void give_up_block() {
  given_up = true;
  suspend(State::done);
  std::abort();  // it is never resumed
}

int wait_at_barrier(CodeAddress address, bool predicate) {
  wait_for_lanes(State::at_barrier, address, 0, predicate ? 1 : 0);
  return barrier_votes;
}

const Thread& wait_for_lanes(State state, CodeAddress address, unsigned mask, std::uint64_t offered) {
  if (execution.thread == nullptr) fail(Kind::compile_error, "host code calls a function that only a kernel may call");
  Thread& thread = *execution.thread;
  if (state == State::at_warp_operation && (mask >> thread.id % warp_lanes & 1) == 0) {
    fail(Kind::divergent_barrier, "a lane calls a warp operation with a mask that leaves it out");
  }
  spend(checked_access_cost);
  thread.waits_at = address;
  thread.mask = mask;
  thread.offered = offered;
  suspend(state);
  return thread;
}

void synchronise_through_memory(bool acquires) {
  if (++execution.thread->atomics % atomics_per_turn == 0) suspend(State::ready);
  if (acquires) execution.thread->acquired = ++execution.now;
}

void fence() {
  if (execution.thread != nullptr) execution.block_fenced[execution.serial] = ++execution.now;
}

std::string thread_name(std::uint32_t id) {
  return "thread " + text_of(threads[id % most_threads].index) + " of block " +
         text_of(execution.blocks.at(id / most_threads));
}

}  // namespace emu
