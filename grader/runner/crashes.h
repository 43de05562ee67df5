#pragma once
#include "grader/protocol/protocol.h"

namespace warplab {

// From now on, a crash or an uncaught exception is reported to the judge with its call stack.
void report_crashes();
// The same for a call of exit.
void report_exit_calls();

// For a signal handler, which gives its third argument.
Site interrupted_site(const void* context);
// Whether a segmentation fault came from a write. False where the processor does not tell.
bool interrupted_a_write(const void* context);

}  // namespace warplab
