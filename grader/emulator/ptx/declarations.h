// The parts of the grammar that a module and a function's body share.
#pragma once
#include "grader/emulator/ptx/tokens.h"

namespace warplab::emulator {

Operand parse_operand(Tokens& tokens, int depth = 0);

// The directives before a name, such as `.shared .align 4 .b8`. `bytes` is that of one element.
Variable parse_kind(Tokens& tokens);
// The name, the sizes and the initialiser.
Variable parse_variable(Tokens& tokens, Variable kind);

}  // namespace warplab::emulator
