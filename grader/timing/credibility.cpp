#include "grader/timing/credibility.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/timing/series.h"

namespace warplab {
namespace {

constexpr double ceiling_slack = 1.5;   // kernels do pass a plain copy, by a few percent
constexpr double ceiling_slack_us = 5;  // at a tiny size, both times are mostly the cost of starting
constexpr double longest_gaps = 3;      // between launches, as a multiple of the time in kernels

double idle_us(const Series& series) { return typical(series, &Round::trip_us) - typical(series, &Round::us); }

}  // namespace

std::optional<std::string> doubt_about(const Lab& lab, const Series& file, bool tensor_cores, const Series& reference,
                                       const Series& ceiling) {
  if (!lab.cuda()) return std::nullopt;
  for (const Round& round : file) {
    if (round.unforwarded) return why_unranked(*round.unforwarded);
  }
  for (const Round& round : file) {
    if (round.clock != reference.front().clock) return "it was not timed by the clock that timed the reference";
    if (round.us <= 0) return "the clock saw no work on the GPU";
    if (round.us > round.trip_us) return "it is longer than the whole call took by the judge's clock";
  }
  const double us = typical(file, &Round::us);
  const double unexplained_us = idle_us(file) - idle_us(reference);
  if (unexplained_us > std::max(1e3 * lab.settings.limits.host_ms, longest_gaps * us)) {
    return fmt::format("each call spends {:.1f} ms outside the GPU's work, in which the CPU may be doing the job",
                       1e-3 * unexplained_us);
  }
  if (ceiling.empty()) return std::nullopt;
  const double speed = typical(ceiling, &Round::ratio) / typical(file, &Round::ratio);
  const double credible_speed = ceiling_slack * (tensor_cores ? lab.tensor_core_gain : 1);
  if (speed <= credible_speed || typical(ceiling, &Round::us) - us <= ceiling_slack_us) return std::nullopt;
  return fmt::format("it is {:.1f} times as fast as this machine's ceiling", speed);
}

}  // namespace warplab
