#pragma once
#include <optional>
#include <string>

#include "grader/machine/testbed.h"
#include "grader/model/limits.h"

namespace warplab {

// Runs a program that is known to be good. Throws GraderError if that fails twice.
void require_working_gpu(const Testbed& testbed, const Limits& limits);

// Tells if the driver reports that another process uses the GPU, or that it is throttled.
// Ask only while no runner is alive.
std::optional<std::string> gpu_disturbance(const Testbed& testbed);

}  // namespace warplab
