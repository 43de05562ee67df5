// The runtime's last error, and what becomes of one that nobody looks at.
#pragma once
#include "grader/runner/emulated/runtime.h"

namespace warplab::emulated {

struct ErrorText {
  const char* name;
  const char* description;
};

ErrorText text_of(cudaError_t code);

// Keeps it for cudaGetLastError, and returns its code.
cudaError_t note_error(const Refused& refused, const Site& site);

// Reports it even if the program clears the error, and throws Refused.
[[noreturn]] void refuse_launch(Fault fault, cudaError_t code);
// Since the last report of unnoticed errors.
bool launch_was_refused();

// Reports and clears this thread's last error.
void report_unnoticed_error();

// Of the last call that has failed in this thread.
const Fault& last_fault();

}  // namespace warplab::emulated
