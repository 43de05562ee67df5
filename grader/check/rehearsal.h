// A rehearsal is a short run of a whole program in the emulator, ahead of the run that the user sees. It leaves no
// trace: the input is still there, what it prints or writes to files is dropped, and a seccomp filter stops it before
// it changes anything else.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "grader/compile/whole_program.h"

namespace warplab {

struct Rehearsal {
  Findings findings{};
  Findings doubtful{};                     // a crash, say, of which the rehearsal itself may be the cause
  std::optional<int> exit_code{};          // if the program has come to its own end
  std::optional<std::string> cut_short{};  // how, as in "the emulator stopped …"
};

// For a program that then runs on a GPU.
Rehearsal rehearse(const WholeProgram& emulated, const std::vector<std::string>& arguments);

// The reads of unset variables in the first work of its unoptimised PTX. An optimiser folds many of them away.
Findings unset_variables_in(const WholeProgram& emulated, const std::vector<std::string>& arguments);

}  // namespace warplab
