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

// So many files keep the driver busy, which opens one context at a time. If more were let in, they would all end
// together and the next ones all compile together, so that the cores and the driver would take turns at being idle.
inline constexpr int most_checks_on_gpu = 8;

// The emulator looks for races too, so racecheck, by far the slowest tool, is left out for a file that it has run.
enum class Emulator { has_not_run, has_run };

struct SanitizerPlan {
  std::size_t cases;  // so many of the small ones. With none, every check is reported as skipped
  Emulator emulator = Emulator::has_not_run;
  Company company = Company::among_others;
};

// Something of the file's own has kept a check from running, so right values are not enough to accept it.
struct Unchecked {
  std::string reason;
  Findings remarks{};
};

struct Sanitized {
  Findings findings;
  std::vector<Check> checks;
  std::optional<Unchecked> unchecked{};
};

Sanitized run_sanitizers(const Lab& lab, const Program& program, const Seed& seed, const SanitizerPlan& plan);

// Starts the GPU processes that run_sanitizers will need for a forwarded program.
void start_sanitizers_ahead(const Lab& lab, const Testbed& testbed, Emulator emulator);

}  // namespace warplab
