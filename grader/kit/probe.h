#pragma once
#include <string>

#include "grader/model/lab.h"
#include "grader/model/machine.h"

namespace warplab {

inline constexpr const char* gpu_not_sought = "no GPU was looked for";

// Looking for a GPU can take a second, so it is done only when asked for.
Machine probe_machine(bool with_gpu);

// Why this machine cannot run the lab; empty when it can.
std::string obstacle_to(const Lab& lab, const Machine& machine);

}  // namespace warplab
