#include "grader/course/counted_attempts.h"

#include <algorithm>
#include <cmath>

#include "grader/compile/read_source.h"
#include "grader/course/scoring.h"
#include "grader/timing/side_by_side.h"

namespace warplab {
namespace {

double ratio_of(const Entry& entry) {
  const std::optional<Timing>& timing = entry.result.timing;
  return timing && !timing->held ? timing->ratio.median : HUGE_VAL;
}

// Each entry has its score without a place. Of equals the later wins, since its feedback is the more useful.
std::optional<Entry> best_of(const std::vector<Entry>& entries, bool late) {
  const auto merit = [](const Entry& entry) {
    return std::tuple(entry.score ? entry.score->total() : -1, entry.result.verdict == Verdict::accepted,
                      -ratio_of(entry));
  };
  const Entry* best = nullptr;
  for (const Entry& entry : entries) {
    if ((entry.days_late > 0) == late && (best == nullptr || merit(entry) >= merit(*best))) best = &entry;
  }
  return best == nullptr ? std::nullopt : std::optional(*best);
}

bool is_better(const Entry& late, const Entry& on_time) {
  const auto merit = [](const Entry& entry) {
    return std::pair(entry.score ? entry.score->total() : -1, entry.result.verdict == Verdict::accepted);
  };
  return merit(late) > merit(on_time);
}

std::optional<Score> score_without_time(Entry entry, const Scoring& scoring) {
  entry.result.timing.reset();
  return score_of(entry, scoring, 1);
}

Result blank_for(const Lab& lab, Verdict verdict) {
  Result result;
  result.lab = lab.name;
  result.verdict = verdict;
  result.ranked = lab.ranked;
  return result;
}

}  // namespace

Result result_of(const Attempt& attempt, const Lab& lab) {
  Result result = attempt.stored != nullptr ? attempt.stored->result : blank_for(lab, Verdict::not_run);
  if (attempt.stored == nullptr) {
    result.file = attempt.submission->file;
    result.sha256 = attempt.submission->sha256;
    result.reason = attempt.is_queued() ? "it waits in the server's queue" : "it has not been graded yet";
  } else if (lab.settings.scoring.counts_cases() && failed_when_run(result) && !result.cases) {
    result.leave_undecided(Verdict::not_run, "it was rejected, and its right cases have not been counted");
  }
  fail_if_too_slow(result, lab.settings.slowest_ms);
  return result;
}

std::vector<Entry> counted_attempts(const std::vector<Team>& teams, const Lab& lab) {
  const double tie_factor = lab.settings.scoring.tie_factor(lab.host_pointers());
  std::vector<Entry> counted;
  std::vector<std::pair<std::size_t, Entry>> late_rivals;
  bool ranks_may_move = false;
  for (const Team& team : teams) {
    std::vector<Entry> entries;
    for (const Attempt* attempt : team.standing_attempts(lab)) {
      const Result result = result_of(*attempt, lab);
      const std::shared_ptr<const Source>& source = attempt->submission->source;
      Entry& entry =
          entries.emplace_back(Entry{.student = "",
                                     .name = "",
                                     .result = result,
                                     .source = source,
                                     .days_late = attempt->days_late,
                                     .is_starter = source && failed_when_run(result) && is_starter(*source, lab)});
      if (attempt->submission->receipt) entry.receipt = attempt->submission->receipt->id;
      entry.provisional = attempt->is_provisional();
      ranks_may_move = ranks_may_move || (attempt->days_late == 0 && (attempt->is_queued() || entry.provisional));
      entry.score = score_of(entry, lab.settings.scoring, tie_factor);
    }
    const std::optional<Entry> on_time = best_of(entries, false);
    const std::optional<Entry> late = best_of(entries, true);
    if (on_time && late) late_rivals.emplace_back(counted.size(), *late);
    counted.push_back(on_time ? *on_time : late ? *late : Entry{"", "", blank_for(lab, Verdict::missing)});
  }
  rank_and_score(counted, lab.settings.scoring, tie_factor);
  // A late attempt counts only if it earns more than the team's place does. The place that it gives up goes to those
  // behind, so the fastest decide first.
  std::stable_sort(late_rivals.begin(), late_rivals.end(), [&](const auto& left, const auto& right) {
    return ratio_of(counted[left.first]) < ratio_of(counted[right.first]);
  });
  for (const auto& [team, late] : late_rivals) {
    if (!is_better(late, counted[team])) continue;
    counted[team] = late;
    rank_and_score(counted, lab.settings.scoring, tie_factor);
  }
  for (Entry& entry : counted) {
    entry.provisional = entry.result.timing && (entry.provisional || ranks_may_move);
    if (entry.provisional) entry.score = score_without_time(entry, lab.settings.scoring);
  }
  return counted;
}

}  // namespace warplab
