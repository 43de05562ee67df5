// The functions that a kernel may call though its PTX does not define them.
#pragma once
#include "grader/emulator/decoder.h"

namespace warplab::emulator {

// The caller makes the instruction's target the call site. Throws UnknownForm.
Instruction& emit_system_call(Decoder& decoder, const std::string& name);

}  // namespace warplab::emulator
