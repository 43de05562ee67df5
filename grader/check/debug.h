// Runs the failing case again, and stops where the finding arises. A CUDA lab runs in the emulator.
#pragma once
#include <string>

#include "grader/check/seed.h"
#include "grader/compile/program.h"
#include "grader/machine/testbed.h"
#include "grader/model/lab.h"
#include "grader/model/source.h"

namespace warplab {

// Each throws CannotRun if the emulator cannot run the file.
Program build_for_debugging(const Lab& lab, const Source& source, const Testbed& testbed);

// What the emulator's debugger tells of the kernel's thread that is at fault. Empty if no thread is.
std::string describe_faulty_thread(const Lab& lab, const Program& program, const Seed& seed, const Finding& finding);

// For host code. Returns when the user leaves gdb.
void open_gdb(const Lab& lab, const Program& program, const Seed& seed, const Finding& finding);

}  // namespace warplab
