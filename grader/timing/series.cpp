#include "grader/timing/series.h"

#include <algorithm>
#include <set>

#include "grader/timing/statistics.h"

namespace warplab {
namespace {

constexpr double gpu_drift = 1.05;
constexpr double wall_drift = 1.25;

template <class Item>
std::vector<double> values_of(const std::vector<Item>& items, double Item::*field) {
  std::vector<double> values;
  values.reserve(items.size());
  for (const Item& item : items) values.push_back(item.*field);
  return values;
}

// Returns nothing for a calm round.
std::optional<std::string> trouble_in(const Round& round, double usual_reference_us) {
  if (round.disturbance) return round.disturbance;
  const double drift = std::max(round.reference_us / usual_reference_us, usual_reference_us / round.reference_us);
  if (drift > (round.clock == TimingClock::wall ? wall_drift : gpu_drift)) return "the reference's time drifted";
  return std::nullopt;
}

}  // namespace

Round round_of(const Lab& lab, const std::vector<Burst>& bursts) {
  const auto average = average_of_calls(lab) == Average::median ? median : trimmed_mean;
  const auto time_of = [&](const std::vector<CallTime>& calls, double CallTime::*field = &CallTime::us) {
    return average(values_of(calls, field));
  };
  Burst all;
  std::vector<double> ratios;
  for (const Burst& burst : bursts) {
    all.calls.insert(all.calls.end(), burst.calls.begin(), burst.calls.end());
    all.reference.insert(all.reference.end(), burst.reference.begin(), burst.reference.end());
    ratios.push_back(time_of(burst.calls) / time_of(burst.reference));
  }
  double total_us = 0;
  for (const CallTime& call : all.calls) total_us += call.us;
  return {.calls = static_cast<int>(all.calls.size()),
          .us = time_of(all.calls),
          .mean_us = total_us / static_cast<double>(all.calls.size()),
          .wall_us = time_of(all.calls, &CallTime::wall_us),
          .trip_us = time_of(all.calls, &CallTime::trip_us),
          .reference_us = time_of(all.reference),
          .ratio = average(ratios),
          .clock = all.calls.front().clock,
          .unforwarded = all.calls.back().unforwarded};
}

Series calm_rounds(const Series& series, double usual_reference_us) {
  Series calm = series;
  std::erase_if(calm, [&](const Round& round) { return trouble_in(round, usual_reference_us).has_value(); });
  return calm;
}

Timing timing_of(const Lab& lab, const Series& series, double usual_reference_us) {
  Series rounds = calm_rounds(series, usual_reference_us);
  std::set<std::string> flags;
  if (rounds.size() < regular_rounds) {
    rounds = series;
    for (const Round& round : rounds) {
      if (const auto trouble = trouble_in(round, usual_reference_us)) flags.insert(*trouble);
    }
  }
  int calls = 0;
  double total_us = 0;
  for (const Round& round : rounds) {
    calls += round.calls;
    total_us += round.calls * round.mean_us;
  }
  double work = 0;
  for (const Case& ranked : lab.problem->ranked_cases(lab.settings.parameters, 0)) work += ranked.work;
  const Estimate us = estimate_median(values_of(rounds, &Round::us));
  return {.us = us,
          .ratio = estimate_median(values_of(rounds, &Round::ratio)),
          .mean_us = total_us / calls,
          .wall_us = typical(rounds, &Round::wall_us),
          .iterations = calls,
          .rounds = static_cast<int>(rounds.size()),
          .clock = rounds.front().clock,
          .rate = us.median > 0 ? work / (1e-6 * us.median) : 0,
          .unit = lab.unit,
          .percent_of_ceiling = {},
          .flags = {flags.begin(), flags.end()}};
}

double typical(const Series& series, double Round::*field) { return median(values_of(series, field)); }

}  // namespace warplab
