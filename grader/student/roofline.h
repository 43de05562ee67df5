#pragma once
#include <optional>

#include "grader/model/lab.h"
#include "grader/model/machine.h"
#include "grader/model/profile.h"

namespace warplab {

// `us` is the time of the ranked cases. Nothing for a problem that does not count its operations.
std::optional<Roofline> roofline_of(const Lab& lab, const KernelProfile& profile, const Machine& machine,
                                    std::optional<double> us);

}  // namespace warplab
