// All the checks of one built program, on hardware or in the emulator.
#pragma once
#include <string>
#include <vector>

#include "grader/check/cases.h"
#include "grader/check/sanitizers.h"
#include "grader/compile/program.h"
#include "grader/model/result.h"

namespace warplab {

struct CheckReport {
  Findings findings;
  std::vector<Check> checks;
  std::string printed;
  std::size_t small_cases = 0;  // as in CaseReport
  std::optional<Unchecked> unchecked{};
};

// Only the smallest cases are repeated in the emulator. Its host code also pays for the checks of each copy.
inline const Plan emulated_plan{.repeated_cases = 6, .patience = 2};

// Whether the emulator has found what a GPU can hide: undefined behaviour, or a broken rule. Its other errors may be
// its own, so they count only if the GPU finds one too.
bool overrules_gpu(const CheckReport& emulated);

// The cases, and then the sanitizers. Where the emulator overrules the GPU, only the cases up to its finding are run.
CheckReport check_native(const Lab& lab, const Program& program, const Seed& seed, const CheckReport* emulated,
                         Company company);

// The plan's cases. The ranked size has a runner of its own, which for a file by itself runs beside the middle cases.
// Throws CannotRun.
CheckReport check_emulated(const Lab& lab, const Program& program, const Seed& seed, const Plan& plan, Company company);

// Returns the findings of a tool that names lines, such as the emulator or a sanitizer, followed by those of the plain
// run that neither repeat them nor follow from them.
Findings merge(Findings sharper, const Findings& plain);

// Turns a read of uninitialised memory into an error if the answer is wrong, and drops most warnings beside an error.
void settle_warnings(Findings& findings);

}  // namespace warplab
