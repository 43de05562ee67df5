// An mbarrier counts arrivals and bytes. Its word in shared memory is only checked; its state lies in the block.
#pragma once
#include "grader/emulator/scheduler/grid.h"

namespace warplab::emulator {

// For the mbarrier that the instruction's last operand names. Fails if none has been initialised there.
Mbarrier& mbarrier_of(const Instruction& instruction, Warp& warp, unsigned lane);

// Starts the next phase, if this one has all that it waits for.
void advance(Grid& grid, Mbarrier& barrier);

void decode_mbarrier(Decoder& decoder);

}  // namespace warplab::emulator
