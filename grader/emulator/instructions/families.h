#pragma once
#include "grader/emulator/decoder.h"

namespace warplab::emulator {

const Families& all_families();

// Each adds its opcodes. decoder.h has three more.
void add_moves(Families& families);
void add_control(Families& families);
void add_loads_and_stores(Families& families);
void add_atomics(Families& families);
void add_warp_operations(Families& families);
void add_barriers(Families& families);
void add_asynchronous_copies(Families& families);

}  // namespace warplab::emulator
