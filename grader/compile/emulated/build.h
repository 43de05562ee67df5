// From a CUDA source to a program that runs it on the CPU, with only g++.
#pragma once
#include "grader/compile/build.h"
#include "grader/machine/testbed.h"

namespace warplab {

// Debugging keeps the variables' names for gdb, and tracing shows the emulator each branch.
enum class EmulatedFor { checking, debugging, tracing };

// Throws CannotRun when the file needs what the emulator lacks.
Build build_emulated(const Lab& lab, const Source& source, const Testbed& testbed,
                     EmulatedFor use = EmulatedFor::checking);

// The same for a file that is known to be right, so that an error is a GraderError.
Program emulated_program(const Lab& lab, const Source& source, const Testbed& testbed,
                         EmulatedFor use = EmulatedFor::checking);

}  // namespace warplab
