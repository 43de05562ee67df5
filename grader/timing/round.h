// One round: each program in a fresh process, in shuffled order, with the reference between its calls.
#pragma once
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grader/model/machine.h"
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
  bool checked = true;  // a ceiling gives no right answer
  std::optional<Timer> timer{};
  std::optional<Finding> failure{};
  std::string grader_error{};

  bool failed() const { return failure || !grader_error.empty(); }
  void keep() const {
    if (subject.keep) subject.keep(subject.series, failure);
  }
};

// Adds a round to the reference's series, and to that of each program that does not fail. All must have their timers.
// Throws GraderError when the reference fails, or the GPU hangs.
void run_round(const Lab& lab, const Machine& machine, TimingState& reference, std::vector<TimingState*> states,
               Key order);

}  // namespace warplab
