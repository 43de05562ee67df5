// Data races between the threads of a launch, and with the kernels of other streams.
#pragma once
#include "grader/emulator/checks/bounds.h"

namespace warplab::emulator {

// All that came before `horizon` is in order with the attempt.
void check_races(const Attempt& attempt, const Reached& reached, Span span, Shadow& shadow, Tick horizon);

// For a lane in the grid's `rewriting`. Two threads that store the same value do no harm.
void settle_rewrite(const Attempt& attempt, const Reached& reached, unsigned lane, bool same_value);

// The copy has arrived in shared memory. It now counts as a write by those lanes, or by that thread.
void land_copy(Warp& warp, const PendingRead& copy, Lanes lanes, std::optional<unsigned> writer = {});

// Checks and records a read of shared memory that has lasted until now.
void end_async_read(Warp& warp, const PendingRead& read);

// Moves the reads that wait into the cells, but for those before `horizon`.
void record_pending_reads(Shadow& shadow, Tick horizon, const Block* block = nullptr);

}  // namespace warplab::emulator
