// Runs the cases again under gdb, which stops where the finding arises.
#pragma once
#include "grader/check/seed.h"
#include "grader/machine/testbed.h"
#include "grader/model/lab.h"
#include "grader/model/source.h"

namespace warplab {

// A CUDA lab runs in the emulator. Returns when the user leaves gdb.
void debug_finding(const Lab& lab, const Source& source, const Testbed& testbed, const Seed& seed,
                   const Finding& finding);

}  // namespace warplab
