// From a CUDA source to a program whose kernels run as PTX on the CPU.
#pragma once
#include <map>
#include <optional>
#include <string>

#include "grader/compile/build.h"
#include "grader/compile/emulated/command_lines.h"
#include "grader/machine/testbed.h"

namespace warplab {

// Compiles with nvcc or clang, as emulator_compiler says, and checks signatures and rules as `build` does. Throws
// CannotRun when the file needs a header, a name or a function that only the toolkit or a GPU has.
Build build_emulated(const Lab& lab, const Source& source, const Testbed& testbed,
                     EmulatedFor use = EmulatedFor::checking);

// The same for a file that is known to be right, so that an error is a GraderError.
Program emulated_program(const Lab& lab, const Source& source, const Testbed& testbed,
                         EmulatedFor use = EmulatedFor::checking);

// A program that `build` has made for the GPU, with the same object and PTX linked for the emulator. It compiles the
// file again only if the emulator's compiler is clang. Throws CannotRun.
Program linked_for_emulator(const Lab& lab, const Program& native);

// An emulated program with unoptimised PTX in place of its own. Nothing if the file compiles only with the optimiser.
std::optional<Program> with_unoptimised_ptx(const Lab& lab, Program program);

// The variables that an emulated program must be started with. Empty for any other.
std::map<std::string, std::string> environment_of(const Program& program);

}  // namespace warplab
