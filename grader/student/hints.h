// Hints, each series from a nudge to nearly the answer.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "grader/config/installation.h"
#include "grader/model/kind.h"
#include "grader/model/lab.h"

namespace warplab {

using Hints = std::vector<std::string>;

// From assets/hints.toml.
Hints hints_on(const Installation& installation, Kind kind);

// These are from the problem's hints.toml, and empty without one.
Hints hints_to_start(const Lab& lab);
// For the rungs that are clearly faster than this ratio to the reference; for all, if it is not known.
Hints hints_to_climb(const Lab& lab, std::optional<double> ratio);

}  // namespace warplab
