// A variable that is never given a value shows in PTX as a register that is read before it is written. Compilers copy
// such registers freely, and compute with them ahead of time, so that is a fault only once the result matters.
//
// Each register that may be affected gets a second one, its mark. A mark is 0 where the value is set, 1 where it is
// not, and where it was computed from an unset value, 2 more than the index of the instruction that did so.
#pragma once
#include "grader/emulator/warp.h"

namespace warplab::emulator {

inline constexpr std::uint32_t never_set = 1;

// Its operands are the results' marks, and then the sources'. Its options are the number of results, and the Role.
void pass_marks_on(const Instruction& instruction, Warp& warp, Lanes lanes);

// What a value is used for.
enum Purpose : std::uint32_t { choice, stored, stored_globally, stored_anywhere };

// Its operands are a mark and, for a value that is stored anywhere, the generic address.
// Its options are the Purpose, and whether other values are stored along with this one.
void check_mark(const Instruction& instruction, Warp& warp, Lanes lanes);

}  // namespace warplab::emulator
