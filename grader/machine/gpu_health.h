#pragma once
#include <string>

#include "grader/model/limits.h"
#include "grader/model/machine.h"

namespace warplab {

// Runs a program that is known to be good. Throws GraderError if that fails twice.
void require_working_gpu(const Limits& limits);

// Whether another process uses the GPU, or it is throttled; empty if not, or if the driver does not say.
// Ask only while no runner is alive.
std::string gpu_disturbance(const Gpu& gpu);

}  // namespace warplab
