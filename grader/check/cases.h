// Takes a runner through a lab's cases: the small ones, the middle ones, and the ranked size.
#pragma once
#include <cstddef>
#include <functional>
#include <limits>
#include <optional>

#include "grader/check/effort.h"
#include "grader/check/seed.h"
#include "grader/check/trial.h"

namespace warplab {

struct Plan {
  static constexpr std::size_t all = std::numeric_limits<std::size_t>::max();

  std::size_t small_cases = all;     // at most so many
  std::size_t repeated_cases = all;  // so many are called a second time, with other inputs
  bool middle = true;
  bool ranked = true;
  double patience = 1;   // multiplies the time limits
  bool diagnose = true;  // go on after a wrong answer, to see its pattern
  Depth depth = Depth::usual;
  std::optional<std::string> only_large_case{};  // by name; the other middle and ranked ones are left out
  std::function<void(const std::string& case_name)> before_call{};
  std::function<void(std::size_t count)> after_small_cases{};  // if they have all passed
};

struct CaseReport {
  Findings findings;
  std::size_t small_cases = 0;  // all that were run or, if any failed, those up to the last that a finding names
  Coverage ranked{};            // of the ranked cases that were run, together
};

// A middle case or a ranked one.
struct LargeCase {
  enum class Is { middle, ranked };

  Is is;
  Case shape;  // with the name that findings give it
  Key key;
  Effort effort;
};

// As one phrase.
std::string names_of(const std::vector<Case>& cases);

// Those that the plan asks for, in order. A middle case is left out if it is more work than the ranked size.
std::vector<LargeCase> large_cases(const Lab& lab, const Seed& seed, const Plan& plan = {});

CaseReport run_cases(Runner& runner, const Lab& lab, const Seed& seed, const Plan& plan = {});

// Puts those that run_cases will need for the plan into the seed's cache.
void work_out_answers(const Lab& lab, const Seed& seed, const Plan& plan, StopToken stop);

}  // namespace warplab
