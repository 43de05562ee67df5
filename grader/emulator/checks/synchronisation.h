// What each way of synchronising puts in order.
#pragma once
#include "grader/emulator/scheduler/grid.h"

namespace warplab::emulator {

enum class Scope : std::uint8_t { block, device };

// __syncwarp.
void synchronise_lanes(Warp& warp, Lanes lanes);
// A barrier of all live threads.
void synchronise_block(Block& block);

// All that these lanes have done or learnt so far.
Knowledge release(Warp& warp, Lanes lanes);
void acquire(Warp& warp, Knowledge knowledge);

// A fence orders nothing by itself. A later atomic or volatile store hands on what came before it, to the threads that
// then read that very address with an atomic or volatile load.
void fence(Warp& warp, Lanes lanes, Scope scope);
// An atomic operation adds to what earlier ones have handed on; a store replaces it.
void hand_on(Warp& warp, const std::byte* place, bool adds);
void take_over(Warp& warp, const std::byte* place);

}  // namespace warplab::emulator
