// Races between pieces of work that nothing puts in order: kernels and copies on different streams, and the host.
#pragma once
#include "grader/emulator/checks/bounds.h"

namespace warplab::emulator {

// The region that holds the byte, made ready for the launch's checks. Null if there is none, or it is freed.
Region* open_region(Grid& grid, std::uint64_t address);
// Notes in the launch's work what it has touched.
void close_regions(Grid& grid);

// The one that was running at that tick. Null if it is not among them.
const Work* kernel_at(Unordered unordered, Tick tick);

void check_against_copies(const Attempt& attempt, const Reached& reached, Span span);

// For a copy, or the host.
std::optional<Fault> race_with_earlier_work(const Work& work, Unordered unordered);

// Of a copy's access, only the use counts.
Fault race_between(const Work& earlier, const Record& its_access, const Work& later, const Site& site,
                   bool later_writes, std::string_view region);

}  // namespace warplab::emulator
