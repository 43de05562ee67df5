#include "grader/course/scoring.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <tuple>

#include "grader/timing/ranks.h"

namespace warplab {
namespace {

bool has_believed_time(const Result& result) {
  return result.verdict == Verdict::accepted && result.ranked && result.timing && !result.timing->held;
}

double bonus_for(std::optional<int> rank, double ratio, const Scoring& scoring, double tie_factor) {
  const bool placed = rank && *rank <= std::ssize(scoring.place_bonus);
  const double place_bonus = placed ? scoring.place_bonus[*rank - 1] : 0;
  // A course may set the reference's bonus below a place's, and being faster must never cost points.
  return ratio <= tie_factor ? std::max(scoring.reference_bonus, place_bonus) : place_bonus;
}

bool is_memory_fault_or_race(Kind kind) {
  return kind == Kind::out_of_bounds || kind == Kind::misaligned || kind == Kind::race ||
         kind == Kind::uninitialized_read || kind == Kind::memory_leak;
}

double partial_points(const Result& result, const Scoring& scoring) {
  const CaseCount cases = result.cases.value_or(CaseCount{0, 1});
  const Finding* const error = first_error(result.findings);
  if (scoring.points_with_fault > 0 && cases.right == cases.total && error != nullptr &&
      is_memory_fault_or_race(error->kind))
    return scoring.points_with_fault;
  return scoring.points_for_building + scoring.points_for_cases * cases.right / cases.total;
}

double in_hundredths(double points) { return std::round(100 * points) / 100; }

auto sort_key(const Entry& entry) {
  return std::tuple(entry.rank.value_or(INT_MAX), entry.result.timing ? entry.result.timing->ratio.median : 0,
                    entry.result.verdict, std::string_view(entry.student));
}

}  // namespace

std::optional<Score> score_of(const Entry& entry, const Scoring& scoring, double tie_factor) {
  const Result& result = entry.result;
  if (!is_decided(result.verdict)) return std::nullopt;
  Score score{.days_late = entry.days_late};
  if (failed_when_run(result) && !entry.is_starter) score.points = in_hundredths(partial_points(result, scoring));
  if (result.verdict == Verdict::accepted) {
    score.bonus_pending = result.ranked && !has_believed_time(result);
    if (has_believed_time(result)) {
      const double ratio = result.timing->ratio.median;
      score.bonus = bonus_for(entry.rank, ratio, scoring, tie_factor);
      score.for_speed = in_hundredths(scoring.points_for_speed / (ratio <= tie_factor ? 1 : ratio));
    }
    score.points = scoring.points + score.for_speed;
  }
  const double earned = score.points + score.bonus;
  const double daily = scoring.late_penalty_per_day + earned * scoring.late_percent_per_day / 100;
  score.late_penalty = std::min(
      {earned, in_hundredths(entry.days_late * daily), in_hundredths(earned * scoring.late_cap_percent / 100)});
  return score;
}

void rank_and_score(std::vector<Entry>& entries, const Scoring& scoring, double tie_factor) {
  for (Entry& entry : entries) entry.rank.reset();
  int ahead = 0;
  for (const bool late : {false, true}) {
    std::vector<Entry*> timed;
    std::vector<Estimate> ratios;
    for (Entry& entry : entries) {
      if (!has_believed_time(entry.result) || (entry.days_late > 0) != late) continue;
      timed.push_back(&entry);
      ratios.push_back(entry.result.timing->ratio);
    }
    const std::vector<int> ranks = rank_ratios(ratios, tie_factor);
    for (std::size_t index = 0; index < timed.size(); ++index) timed[index]->rank = ahead + ranks[index];
    ahead += static_cast<int>(timed.size());
  }
  for (Entry& entry : entries) entry.score = score_of(entry, scoring, tie_factor);
}

void sort_entries(std::vector<Entry>& entries) {
  std::sort(entries.begin(), entries.end(),
            [](const Entry& left, const Entry& right) { return sort_key(left) < sort_key(right); });
}

}  // namespace warplab
