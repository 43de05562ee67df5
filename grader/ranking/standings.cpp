#include "grader/ranking/standings.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "grader/ranking/ranks.h"

namespace warplab {
namespace {

double bonus_for(int rank, double ratio, const Scoring& scoring, double tie_factor) {
  const std::size_t place = rank - 1;
  const double place_bonus = place < scoring.place_bonus.size() ? scoring.place_bonus[place] : 0;
  // A course may set the reference's bonus below a place's, and being faster must never cost points.
  return ratio <= tie_factor ? std::max(scoring.reference_bonus, place_bonus) : place_bonus;
}

auto sort_key(const Entry& entry) {
  return std::tuple(!entry.rank, entry.result.timing.value_or(Timing{}).ratio.median, entry.result.verdict,
                    entry.student);
}

}  // namespace

void fail_if_too_slow(Result& result, std::optional<double> slowest_ms) {
  if (!slowest_ms || !result.timing || !result.timing->held.empty()) return;
  const double ms = 1e-3 * result.timing->us.median;
  if (ms <= *slowest_ms) return;
  result.add({{Kind::timeout,
               fmt::format("it is right, but a call takes {:.3f} ms, and the course allows {:g}", ms, *slowest_ms)}});
  result.timing.reset();
}

void rank_and_score(std::vector<Entry>& entries, const Scoring& scoring, double tie_factor) {
  std::vector<Entry*> timed;
  std::vector<Estimate> ratios;
  for (Entry& entry : entries) {
    const bool accepted = entry.result.verdict == Verdict::accepted;
    if (is_decided(entry.result.verdict)) entry.score = Score{accepted ? scoring.points : 0};
    if (!entry.result.ranked) continue;
    if (accepted) entry.score->bonus_pending = !entry.result.timing || !entry.result.timing->held.empty();
    if (!accepted || entry.score->bonus_pending) continue;
    timed.push_back(&entry);
    ratios.push_back(entry.result.timing->ratio);
  }
  const std::vector<int> ranks = rank_ratios(ratios, tie_factor);
  for (std::size_t index = 0; index < timed.size(); ++index) {
    timed[index]->rank = ranks[index];
    timed[index]->score->bonus = bonus_for(ranks[index], ratios[index].median, scoring, tie_factor);
  }
  std::sort(entries.begin(), entries.end(),
            [](const Entry& left, const Entry& right) { return sort_key(left) < sort_key(right); });
}

}  // namespace warplab
