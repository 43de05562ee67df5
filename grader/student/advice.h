// The one change that is most worth trying.
#pragma once
#include <string>

#include "grader/model/profile.h"

namespace warplab {

std::string advice_on(const KernelProfile& profile, bool host_pointers);
std::string advice_on(const CpuProfile& profile, bool vectors_allowed);

}  // namespace warplab
