// Takes a runner through a lab's cases, smallest first.
#pragma once
#include <cstddef>
#include <limits>

#include "grader/judge/seed.h"
#include "grader/judge/trial.h"

namespace warplab {

struct Plan {
  std::size_t small_cases = std::numeric_limits<std::size_t>::max();  // at most so many
  int calls_per_case = 2;                                             // each with other inputs
  bool ranked = true;
  double patience = 1;  // multiplies the time limits
};

struct Examination {
  Findings findings;
  std::size_t small_cases = 0;  // those up to and including the first that failed
};

Examination run_cases(Runner& runner, const Lab& lab, const Seed& seed, const Plan& plan = {});

}  // namespace warplab
