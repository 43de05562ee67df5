#pragma once
#include <string>

#include "grader/model/profile.h"
#include "grader/model/timing.h"

namespace warplab {

std::string profile_text(const KernelProfile& profile);
std::string profile_text(const CpuProfile& profile, const Timing& timing);

}  // namespace warplab
