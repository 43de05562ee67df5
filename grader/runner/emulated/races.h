// Finds two accesses to one cell, one of them a write, that nothing puts in order. The order that the threads
// happened to run in plays no part.
#pragma once
#include "grader/runner/emulated/regions.h"

namespace emu {

// Each range lies within one page of the region's shadow. Both come before the access itself.
void record_read(Region& region, std::size_t offset, std::size_t bytes, const Access& access);
void record_write(Region& region, std::size_t offset, std::size_t bytes, const Access& access);

// Two writes of one value do no harm, so a write that meets another is judged only once it has been done.
// Call this before the thread's next write, and before it gives way.
void settle_write();

void begin_launch_races();

}  // namespace emu
