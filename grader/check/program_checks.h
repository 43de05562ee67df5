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

// The emulator is slow, so it repeats only the smallest cases and gets more time.
inline const Plan emulated_plan{.repeated_cases = 6, .ranked = false, .patience = 2};

// Whether the emulator has found what a GPU can hide: undefined behaviour, or a broken rule. Its other errors may be
// its own, so they count only if the GPU finds one too.
bool overrules_gpu(const CheckReport& emulated);

// The cases, and then the sanitizers. Where the emulator overrules the GPU, only the cases up to its finding are run.
CheckReport check_native(const Lab& lab, const Program& program, const Seed& seed, const CheckReport* emulated,
                         Company company);

// Throws CannotRun.
CheckReport check_emulated(const Lab& lab, const Program& program, const Seed& seed);

// Returns the findings of a tool that names lines, such as the emulator or a sanitizer, followed by those of the plain
// run that neither repeat them nor follow from them.
Findings merge(Findings sharper, const Findings& plain);

// Turns a read of uninitialised memory into an error if the answer is wrong, and drops most warnings beside an error.
void settle_warnings(Findings& findings);

}  // namespace warplab
