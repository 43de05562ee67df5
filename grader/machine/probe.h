#pragma once
#include <string>
#include <vector>

#include "grader/model/lab.h"
#include "grader/model/machine.h"

namespace warplab {

inline constexpr const char* gpu_not_sought = "no GPU was looked for";

// Looking for a GPU can take a second, so it is done only when asked for.
Machine probe_machine(bool with_gpu);

// The visible GPUs of the same kind as the first, by their names in CUDA_VISIBLE_DEVICES.
std::vector<std::string> like_gpus(const Gpu& first);

// Why this machine cannot run the lab; empty when it can.
std::string obstacle_to(const Lab& lab, const Machine& machine);

}  // namespace warplab
