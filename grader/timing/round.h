// One round: each program in a fresh process, in shuffled order, with the reference between its calls.
#pragma once
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grader/machine/testbed.h"
#include "grader/timing/timer.h"

namespace warplab {

// A program to be timed.
struct ProgramToTime {
  std::function<Program()> build;  // called only if a round is due; it may throw
  Series series{};                 // the rounds that it has had
  bool tensor_cores = false;
  bool trusted = false;  // its time is never held
  // Told whenever the series has changed, or the program has failed.
  std::function<void(const Series&, const std::optional<Finding>& failure)> keep{};
};

struct TimingState {
  ProgramToTime subject;
  bool checked = true;  // false for a ceiling, which does not compute the lab's answer
  std::optional<Timer> timer{};
  std::optional<Finding> failure{};
  std::optional<std::string> grader_error{};

  bool failed() const { return failure || grader_error; }
  void keep() const {
    if (subject.keep) subject.keep(subject.series, failure);
  }
};

// Builds the programs that have no timer yet. Then adds a round to the reference's series, and to that of each program
// that does not fail. Throws GraderError when the reference fails, or the GPU hangs.
void run_round(const Lab& lab, const Testbed& testbed, const Seed& seed, TimingState& reference,
               std::vector<TimingState*> states);

}  // namespace warplab
