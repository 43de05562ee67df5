// The moves that the translation adds by itself. Each has a result and a source.
#pragma once
#include "grader/emulator/instruction.h"

namespace warplab::emulator {

void copy_narrow(const Instruction& instruction, Warp& warp, Lanes lanes);
void copy_wide(const Instruction& instruction, Warp& warp, Lanes lanes);
void cut_to_narrow(const Instruction& instruction, Warp& warp, Lanes lanes);
void extend_with_zeros(const Instruction& instruction, Warp& warp, Lanes lanes);
void extend_with_sign(const Instruction& instruction, Warp& warp, Lanes lanes);
// Adds the instruction's offset.
void add_wide(const Instruction& instruction, Warp& warp, Lanes lanes);

}  // namespace warplab::emulator
