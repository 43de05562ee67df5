// Takes a runner through a lab's cases, smallest first.
#pragma once
#include <cstddef>
#include <functional>
#include <limits>

#include "grader/check/seed.h"
#include "grader/check/trial.h"

namespace warplab {

struct Plan {
  static constexpr std::size_t all = std::numeric_limits<std::size_t>::max();

  std::size_t small_cases = all;     // at most so many
  std::size_t repeated_cases = all;  // so many are called a second time, with other inputs
  bool ranked = true;
  double patience = 1;   // multiplies the time limits
  bool diagnose = true;  // go on after a wrong answer, to see its pattern
  std::function<void(const std::string& case_name)> before_call{};
  std::function<void(std::size_t count)> after_small_cases{};  // if they have all passed
};

struct CaseReport {
  Findings findings;
  std::size_t small_cases = 0;  // all that were run or, if any failed, those up to the last that a finding names
};

// As one phrase.
std::string names_of(const std::vector<Case>& cases);

CaseReport run_cases(Runner& runner, const Lab& lab, const Seed& seed, const Plan& plan = {});

// Puts those that run_cases will need into the seed's cache.
void work_out_answers(const Lab& lab, const Seed& seed, StopToken stop);

// For a runner with Transport::drawn: calls the ranked cases and looks at no value.
Findings run_ranked_unchecked(Runner& runner, const Lab& lab, const Seed& seed, const Plan& plan);

}  // namespace warplab
