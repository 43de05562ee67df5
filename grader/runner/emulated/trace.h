// For `explain`: puts the threads' accesses and branches back together into the requests that their warps would make.
#pragma once
#include <cstddef>

#include "grader/runner/emulated/access.h"

namespace emu {

extern bool tracing;

// `frame` is that of the hook, or the copying function, which the code has called.
void trace_access(const Region& region, std::uintptr_t address, std::size_t bytes, Use use, void* const* frame);
void trace_comparison(void* const* frame);
void trace_basic_block(CodeAddress start);
void trace_launch(CodeAddress kernel, unsigned threads, std::size_t dynamic_shared_bytes);
void trace_end_of_block();

// Writes trace.txt, whose lines are
//   launch KERNEL THREADS SHARED_BYTES
//   KIND CODE CALLER REQUESTS COST IDEAL BYTES
// The cost is in sectors for global memory, in turns for shared memory, and in requests that split for a branch.
void write_trace();

}  // namespace emu
