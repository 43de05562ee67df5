#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warplab {

enum class TimingClock { wall, cupti, events };

inline std::string_view name_of(TimingClock clock) {
  return clock == TimingClock::wall ? "wall" : clock == TimingClock::cupti ? "cupti" : "events";
}

// A median across rounds, with its 95% interval.
struct Estimate {
  double median = 0;
  double low = 0;
  double high = 0;
};

// One process's share of a file's timed calls. Times are medians over those calls.
struct Round {
  int calls = 0;
  double us = 0;
  double mean_us = 0;
  double wall_us = 0;
  double trip_us = 0;       // from order to reply, by the judge's own clock
  double reference_us = 0;  // of the calls in between
  double ratio = 0;
  TimingClock clock = TimingClock::wall;
  std::optional<std::string> disturbance{};  // what else the machine was seen to do
  std::optional<std::string> unforwarded{};  // the call for whose sake the file had the real runtime, and so the clock
};

using Series = std::vector<Round>;

struct Timing {
  Estimate us;
  Estimate ratio;  // to the reference that was timed next to it; below 1 is faster
  double mean_us = 0;
  double wall_us = 0;
  int iterations = 0;
  int rounds = 0;
  TimingClock clock = TimingClock::wall;
  double rate = 0;
  std::string unit;
  std::optional<double> percent_of_ceiling;
  std::vector<std::string> flags{};   // why it is less sure than usual
  std::optional<std::string> held{};  // why it cannot be true, and is not ranked
};

}  // namespace warplab
