// The host's waits. Each also prints what kernels have printed.
#pragma once
#include "grader/runner/emulated/runtime.h"

namespace warplab::emulated {

void wait_for_stream(Handle stream);
void wait_for_device();

// `notice` is called when the program first reads an event timer.
void on_first_elapsed_time(void (*notice)());

// Whether a function that a stream has called is running. Safe in a signal handler.
bool is_in_host_function();

}  // namespace warplab::emulated
