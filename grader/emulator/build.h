// From a CUDA source to a program that runs it on the CPU, with only g++.
#pragma once
#include "grader/build/build.h"

namespace warplab {

// Throws CannotRun when the file needs what the emulator lacks. `debug` keeps the variables' names for gdb.
Build build_emulated(const Lab& lab, const Source& source, bool debug = false);

}  // namespace warplab
