#pragma once
#include "grader/compile/program.h"
#include "grader/model/lab.h"
#include "grader/model/profile.h"

namespace warplab {

// Small enough for the emulator to run every block.
std::vector<Case> explained_cases(const Lab& lab);

// Runs an emulated program that is right with the counters on, and asks ptxas about it if nvcc has compiled it.
// Throws CannotRun or GraderError.
KernelProfile profile_kernels(const Lab& lab, const Program& program);

// With each input read once, and the output written once.
std::uint64_t least_bytes(const Call& call);

}  // namespace warplab
