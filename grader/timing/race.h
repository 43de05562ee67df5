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
struct Entrant {
  std::function<Program()> build;  // called only if a round is due; it may throw
  Series series{};                 // the rounds that it has had
  bool tensor_cores = false;
  bool trusted = false;  // its time is never held
  // Told whenever the series has changed, or the program has failed.
  std::function<void(const Series&, const std::optional<Finding>& failure)> keep{};
};

struct Lane {
  Entrant entrant;
  bool checked = true;  // a ceiling gives no right answer
  std::optional<Timer> timer{};
  std::optional<Finding> failure{};
  std::string grader_error{};

  bool failed() const { return failure || !grader_error.empty(); }
  void keep() const {
    if (entrant.keep) entrant.keep(entrant.series, failure);
  }
};

// Adds a round to the reference's series, and to that of each lane that does not fail. All must have their timers.
// Throws GraderError when the reference fails, or the GPU hangs.
void race(const Lab& lab, const Machine& machine, Lane& reference, std::vector<Lane*> lanes, Key order);

}  // namespace warplab
