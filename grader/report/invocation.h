// What the command line gives a command besides its options, and what it gets back.
#pragma once
#include <functional>
#include <string_view>

#include "grader/base/progress.h"
#include "grader/machine/probe.h"
#include "grader/model/result.h"

namespace warplab {

struct Console {
  std::function<void(std::string_view)> print;  // results
  std::function<void(std::string_view)> print_error;
  Progress progress;
  bool colour = false;
  // To standard error, for results that must stay apart from what a program prints.
  std::function<void(std::string_view)> print_aside{};
  bool colour_aside = false;
};

struct Invocation {
  const Installation& installation;
  Console console;
  StopToken stop;

  // Probes this machine. The testbed has no sandbox.
  Testbed testbed(Probe probe) const {
    Testbed made{installation, stop, probe_machine(installation, stop, probe)};
    if (console.progress) made.on_wait = console.progress;
    return made;
  }
};

// What a command returns. It throws InputError for wrong usage or unreadable input. `exec` may return a
// program's own code.
enum ExitCode : int { exit_accepted = 0, exit_rejected = 1, exit_usage = 2, exit_no_verdict = 3 };

inline ExitCode exit_code(const Result& result) {
  if (!is_decided(result.verdict)) return exit_no_verdict;
  return result.verdict == Verdict::accepted ? exit_accepted : exit_rejected;
}

}  // namespace warplab
