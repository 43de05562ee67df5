// Runs a whole program once, in the user's own folder and with no limits.
#pragma once
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/compile/whole_program.h"

namespace warplab {

enum class Streams { passed_through, captured };

struct WholeLaunch {
  std::vector<std::string> arguments{};
  std::map<std::string, std::string> environment{};
  Streams streams = Streams::passed_through;
  std::function<void(const Finding&)> on_finding = [](const Finding&) {};  // for each, as soon as it is known
};

struct WholeRun {
  Findings findings{};
  int exit_code = 0;                              // 128 and its number, if a signal has ended the program
  std::string printed{};                          // if it was captured
  std::optional<std::string> without_memcheck{};  // why, for a run on the GPU
  std::optional<std::string> emulator_stopped{};  // how, if the rehearsal before it did not come to the end
};

// Throws CannotRun and GraderError.
WholeRun run_in_emulator(const WholeProgram& program, const WholeLaunch& launch);

// Under compute-sanitizer's memcheck, after a rehearsal of the same program as it was built for the emulator. Throws
// GraderError.
WholeRun run_on_gpu(const WholeProgram& program, const std::optional<WholeProgram>& emulated,
                    const WholeLaunch& launch);

}  // namespace warplab
