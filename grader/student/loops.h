#pragma once
#include "grader/compile/program.h"
#include "grader/model/lab.h"
#include "grader/model/profile.h"

namespace warplab {

// Reads a CPU lab's machine code, and measures this core's clock.
CpuProfile profile_loops(const Lab& lab, const Program& program);

}  // namespace warplab
