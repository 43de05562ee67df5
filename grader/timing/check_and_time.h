// The whole way of one file by itself: check it, time it, and hold it to the course's slowest time.
// A class takes the same three steps, each for all of its files before the next.
#pragma once
#include <optional>

#include "grader/timing/side_by_side.h"

namespace warplab {

struct TimedFile {
  Result result;
  std::optional<Program> program{};   // if it passed its checks on hardware
  std::optional<Timing> timing{};     // also of a file that was too slow, whose result has none
  std::optional<Timing> reference{};  // absent if the ceiling set the pace
  std::optional<Timing> rival{};
};

// `rival` is a file that is known to be right, to be timed in the same rounds.
TimedFile check_and_time(const Lab& lab, const Source& source, const TimingContext& context,
                         Baseline baseline = Baseline::reference, const std::optional<Source>& rival = {});

}  // namespace warplab
