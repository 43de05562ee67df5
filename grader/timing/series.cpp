#include "grader/timing/series.h"

#include "grader/timing/statistics.h"

namespace warplab {
namespace {

double median_of(const std::vector<CallTime>& calls, double CallTime::*field = &CallTime::us) {
  std::vector<double> values;
  values.reserve(calls.size());
  for (const CallTime& call : calls) values.push_back(call.*field);
  return median(values);
}

}  // namespace

void Series::add_round(const std::vector<CallTime>& calls, const std::vector<CallTime>& reference) {
  round_medians_.push_back(median_of(calls));
  round_ratios_.push_back(median_of(calls) / median_of(reference));
  calls_.insert(calls_.end(), calls.begin(), calls.end());
}

Estimate Series::ratio() const { return estimate_median(round_ratios_); }

Timing Series::timing(const Lab& lab) const {
  double total_us = 0;
  for (const CallTime& call : calls_) total_us += call.us;
  double work = 0;
  for (const Case& ranked : lab.problem->ranked_cases(lab.parameters, 0)) work += ranked.work;
  const Estimate us = estimate_median(round_medians_);
  return {.us = us,
          .ratio = ratio(),
          .mean_us = total_us / static_cast<double>(calls_.size()),
          .wall_us = median_of(calls_, &CallTime::wall_us),
          .iterations = static_cast<int>(calls_.size()),
          .rounds = static_cast<int>(round_medians_.size()),
          .clock = std::string(calls_.front().clock),
          .rate = work / (1e-6 * us.median),
          .unit = lab.unit,
          .percent_of_ceiling = {}};
}

}  // namespace warplab
