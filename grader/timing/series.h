// From timed calls to rounds, and from rounds to a timing.
#pragma once
#include <vector>

#include "grader/model/lab.h"
#include "grader/model/timing.h"
#include "grader/timing/timer.h"

namespace warplab {

inline constexpr int regular_rounds = 6;

// Some calls of a file, and the reference's just after them.
struct Burst {
  std::vector<CallTime> calls{};
  std::vector<CallTime> reference{};
};

Round round_of(const Lab& lab, const std::vector<Burst>& bursts);

// The rounds in which nothing else was seen to use the machine, and the reference took its usual time.
Series calm_rounds(const Series& series, double usual_reference_us);

// From the calm rounds if there are enough. Otherwise from all, with a flag.
Timing timing_of(const Lab& lab, const Series& series, double usual_reference_us);

// The median over the rounds.
double typical(const Series& series, double Round::*field);

}  // namespace warplab
