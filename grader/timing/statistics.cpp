#include "grader/timing/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warplab {

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

double trimmed_mean(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  const std::ptrdiff_t dropped = (std::ssize(values) + 4) / 8;
  return std::accumulate(values.begin() + dropped, values.end() - dropped, 0.0) /
         static_cast<double>(std::ssize(values) - 2 * dropped);
}

Estimate estimate_median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  const auto count = static_cast<double>(values.size());
  // The number of values below the true median is binomial. Drop from each end while that tail stays within 2.5%.
  std::size_t dropped = 0;
  double term = std::pow(0.5, count);
  for (double tail = term;; ++dropped) {
    term *= (count - static_cast<double>(dropped)) / static_cast<double>(dropped + 1);
    tail += term;
    if (tail > 0.025) break;
  }
  return {median(values), values.at(dropped), values.at(values.size() - 1 - dropped)};
}

}  // namespace warplab
