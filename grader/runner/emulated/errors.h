// The runtime's last error.
#pragma once
#include "grader/emulator/include/emu/runtime_api.h"

namespace emu {

// Returns the code. `reason` says more than CUDA would.
cudaError_t set_error(cudaError_t code, const char* reason = "");

// Returns whether this is the first refused launch of the call.
bool note_refused_launch();

// Reports an error that the student's code has left unread, and starts afresh.
void report_unnoticed_error();

}  // namespace emu
