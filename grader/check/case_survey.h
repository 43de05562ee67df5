// Runs a rejected file on every case, and looks only at the values. `check` stops at the first fault instead.
#pragma once
#include "grader/check/seed.h"
#include "grader/machine/testbed.h"
#include "grader/model/lab.h"
#include "grader/model/result.h"
#include "grader/model/source.h"

namespace warplab {

struct CaseSurvey {
  CaseCount count;
  bool computes;  // it writes more than one value to its outputs, right or wrong
};

// Whether the file was built within the rules, and rejected when it ran. Only such a file earns partial points.
bool failed_when_run(const Result& result);

// A case of which the emulator can compare nothing, since it is past its limits, is not counted.
// Returns nothing if the file does not build.
// Throws GraderError, and CannotRun if this machine cannot run the file.
std::optional<CaseSurvey> survey_cases(const Lab& lab, const Source& source, const Testbed& testbed, const Seed& seed);

}  // namespace warplab
