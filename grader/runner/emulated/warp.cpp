#include "grader/emulator/include/emu/warp.h"

#include <bit>

#include "grader/runner/emulated/faults.h"
#include "grader/runner/emulated/scheduler.h"

using emu::State;

namespace {

unsigned ballot(const emu::Thread& thread) {
  unsigned lanes = 0;
  for (unsigned lane = 0; lane < emu::warp_lanes; ++lane) lanes |= thread.received[lane] != 0 ? 1U << lane : 0;
  return lanes;
}

const emu::Thread& vote(emu::CodeAddress caller, unsigned mask, int predicate) {
  return emu::wait_for_lanes(State::at_warp_operation, caller, mask, predicate != 0 ? 1 : 0);
}

// The lane to read from. One that would lie past its group of `width` lanes reads its own value.
int source_lane(emu::Shuffle kind, int own, int argument, int width) {
  const int first = own / width * width;
  argument &= 31;
  switch (kind) {
    case emu::Shuffle::index:
      return first + argument % width;
    case emu::Shuffle::up:
      return own - argument >= first ? own - argument : own;
    case emu::Shuffle::down:
      return own + argument < first + width ? own + argument : own;
    default:
      return (own ^ argument) < first + width ? own ^ argument : own;
  }
}

std::int64_t combine(emu::Reduction kind, std::int64_t a, std::int64_t b) {
  const std::array results{a + b, std::min(a, b), std::max(a, b), a & b, a | b, a ^ b};
  return results.at(static_cast<std::size_t>(kind));
}

}  // namespace

void __syncthreads() { emu::wait_at_barrier(EMU_CALLER, false); }
int __syncthreads_count(int predicate) { return emu::wait_at_barrier(EMU_CALLER, predicate != 0); }
int __syncthreads_or(int predicate) { return emu::wait_at_barrier(EMU_CALLER, predicate != 0) > 0 ? 1 : 0; }
int __syncthreads_and(int predicate) { return emu::wait_at_barrier(EMU_CALLER, predicate == 0) == 0 ? 1 : 0; }
void __syncwarp(unsigned mask) { vote(EMU_CALLER, mask, 0); }
void __threadfence() { emu::fence(); }
void __threadfence_block() { emu::fence(); }
void __threadfence_system() { emu::fence(); }
void __nanosleep(unsigned /*nanoseconds*/) {}
void __trap() { emu::fail(emu::Kind::crash, "the kernel called __trap"); }

unsigned __activemask() { return emu::wait_for_lanes(State::at_activemask, EMU_CALLER, 0, 0).partners; }
unsigned __ballot_sync(unsigned mask, int predicate) { return ballot(vote(EMU_CALLER, mask, predicate)); }
int __any_sync(unsigned mask, int predicate) { return ballot(vote(EMU_CALLER, mask, predicate)) != 0 ? 1 : 0; }

int __all_sync(unsigned mask, int predicate) {
  const emu::Thread& thread = vote(EMU_CALLER, mask, predicate);
  return ballot(thread) == thread.partners ? 1 : 0;
}

int __uni_sync(unsigned mask, int predicate) {
  const emu::Thread& thread = vote(EMU_CALLER, mask, predicate);
  return ballot(thread) == thread.partners || ballot(thread) == 0 ? 1 : 0;
}

std::uint64_t emu::shuffle(Shuffle kind, unsigned mask, std::uint64_t bits, int lane, int width) {
  if (width < 1 || width > 32 || !std::has_single_bit(static_cast<unsigned>(width))) {
    fail(Kind::undefined_behavior, "a shuffle's width must be a power of two, up to 32");
  }
  const Thread& thread = wait_for_lanes(State::at_warp_operation, EMU_CALLER, mask, bits);
  const int source = source_lane(kind, static_cast<int>(thread.id % warp_lanes), lane, width);
  if ((thread.partners >> source & 1) != 0) return thread.received[source];
  if (is_news(Kind::uninitialized_read, thread.waits_at)) {
    Fault fault{Kind::uninitialized_read,
                {"this shuffle reads from a lane that takes no part, which gives garbage"},
                {},
                this_site("read")};
    fault.warning = 1;
    hold(fault);
  }
  return UINT64_MAX;
}

unsigned emu::match(unsigned mask, std::uint64_t bits) {
  const Thread& thread = wait_for_lanes(State::at_warp_operation, EMU_CALLER, mask, bits);
  unsigned lanes = 0;
  for (unsigned lane = 0; lane < warp_lanes; ++lane) lanes |= thread.received[lane] == bits ? 1U << lane : 0;
  return lanes & thread.partners;
}

std::int64_t emu::reduce(Reduction kind, unsigned mask, std::int64_t value) {
  const Thread& thread = wait_for_lanes(State::at_warp_operation, EMU_CALLER, mask, value);
  for (unsigned lane = 0; lane < warp_lanes; ++lane) {
    if ((thread.partners >> lane & 1) == 0 || lane == thread.id % warp_lanes) continue;
    value = combine(kind, value, static_cast<std::int64_t>(thread.received[lane]));
  }
  return value;
}
