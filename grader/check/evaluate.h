// From a source to a verdict.
#pragma once
#include <optional>

#include "grader/check/effort.h"
#include "grader/check/sanitizers.h"
#include "grader/check/seed.h"
#include "grader/compile/program.h"
#include "grader/machine/testbed.h"
#include "grader/model/lab.h"
#include "grader/model/result.h"

namespace warplab {

struct Evaluation {
  Result result;
  std::optional<Program> program;     // of a file that was accepted on hardware, ready to be timed
  std::optional<Program> emulated{};  // of one that was accepted with no GPU
};

// Builds and checks the file in every way that the machine allows. A fault of the machine becomes grader_error.
Evaluation evaluate(const Lab& lab, const Source& source, const Testbed& testbed, const Seed& seed,
                    Company company = Company::alone, Depth depth = Depth::usual);

// The same for one given input. `output` gets the output buffer, if the call returns.
Result evaluate_on(const Lab& lab, const Source& source, const Testbed& testbed, const FileCase& input,
                   std::optional<Bytes>& output);

// A result with the lab, the device and the compiler filled in, and no findings yet.
Result blank_result(const Lab& lab, const Testbed& testbed);

}  // namespace warplab
