#pragma once
#include <optional>
#include <string>

#include "grader/model/sweep.h"
#include "grader/report/templates.h"

namespace warplab {

std::string sweep_text(const Sweep& sweep);
std::string sweep_csv(const Sweep& sweep);

// Absent if nothing at all was timed.
std::optional<std::string> sweep_chart(const Templates& templates, const Sweep& sweep);

}  // namespace warplab
