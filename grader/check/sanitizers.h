// Runs the small cases again under the sanitizers that suit the lab.
#pragma once
#include <cstddef>
#include <vector>

#include "grader/check/seed.h"
#include "grader/compile/program.h"
#include "grader/model/lab.h"
#include "grader/model/result.h"

namespace warplab {

struct Sanitized {
  Findings findings;
  std::vector<Check> checks;
  std::optional<Finding> refusal{};  // why the file does not build with them
};

// Runs the first `cases` small cases. With none, every check is reported as skipped.
Sanitized run_sanitizers(const Lab& lab, const Program& program, const Seed& seed, std::size_t cases);

}  // namespace warplab
