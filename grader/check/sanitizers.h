// Runs the small cases again under the sanitizers that suit the lab.
#pragma once
#include <cstddef>
#include <vector>

#include "grader/check/seed.h"
#include "grader/compile/program.h"
#include "grader/model/lab.h"
#include "grader/model/result.h"

namespace warplab {

// One file by itself has the machine's cores and the GPU to spare, and does several things at once.
enum class Company { alone, among_others };

// Racecheck is by far the slowest, and finds no race that the emulator misses.
enum class Races { unchecked, checked_by_emulator };

struct SanitizerPlan {
  std::size_t cases;  // so many of the small ones. With none, every check is reported as skipped
  Races races = Races::unchecked;
  Company company = Company::among_others;
};

struct Sanitized {
  Findings findings;
  std::vector<Check> checks;
  std::optional<Finding> refusal{};  // why the file does not build with them
};

Sanitized run_sanitizers(const Lab& lab, const Program& program, const Seed& seed, const SanitizerPlan& plan);

// Starts the GPU processes that run_sanitizers will need for a forwarded program.
void start_sanitizers_ahead(const Lab& lab, const Testbed& testbed, Races races);

}  // namespace warplab
