#pragma once
#include <string>
#include <vector>

#include "grader/machine/testbed.h"
#include "grader/model/lab.h"

namespace warplab {

// Looking for a GPU can take a second, so it is done only when asked for.
enum class Probe { cpu_only, cpu_and_gpu };

inline Probe probe_for(const Lab& lab) { return lab.cuda() ? Probe::cpu_and_gpu : Probe::cpu_only; }

Machine probe_machine(const Installation& installation, StopToken stop, Probe probe);

// The visible GPUs of the same kind as the testbed's, by their names in CUDA_VISIBLE_DEVICES.
std::vector<std::string> like_gpus(const Testbed& testbed);

// Why this machine cannot run the lab on its own hardware, if it cannot.
std::optional<std::string> obstacle_to(const Lab& lab, const Machine& machine);

}  // namespace warplab
