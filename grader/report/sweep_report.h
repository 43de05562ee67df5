#pragma once
#include <string>

#include "grader/model/sweep.h"

namespace warplab {

std::string sweep_text(const Sweep& sweep);
std::string sweep_csv(const Sweep& sweep);

// Empty when nothing at all was timed.
std::string sweep_chart(const Sweep& sweep);

}  // namespace warplab
