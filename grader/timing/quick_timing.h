#pragma once
#include "grader/model/timing.h"
#include "grader/timing/timer.h"

namespace warplab {

// A median from one process and about two seconds: enough for an experiment, but not for a rank. Throws RunnerEnded.
Estimate time_quickly(const Lab& lab, const Program& program, const Seed& seed);

}  // namespace warplab
