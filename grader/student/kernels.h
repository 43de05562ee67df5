#pragma once
#include "grader/machine/testbed.h"
#include "grader/model/lab.h"
#include "grader/model/profile.h"
#include "grader/model/source.h"

namespace warplab {

// Small enough for the emulator to run every block.
std::vector<Case> explained_cases(const Lab& lab);

// Traces a file that is right in the emulator, and asks nvcc about it if there is one. Throws CannotRun or GraderError.
KernelProfile profile_kernels(const Lab& lab, const Source& source, const Testbed& testbed);

// With each input read once, and the output written once.
std::uint64_t least_bytes(const Call& call);

// The share of a multiprocessor's warps that can be there at once. Nothing for a GPU whose limits we do not know.
std::optional<double> occupancy_of(const KernelResources& kernel, int capability);

}  // namespace warplab
