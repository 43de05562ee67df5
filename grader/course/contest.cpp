#include "grader/course/contest.h"

#include <algorithm>

#include "grader/course/attempts.h"
#include "grader/course/judging.h"
#include "grader/course/marks.h"

namespace warplab {
namespace {

// The marks need those that stand. A withdrawn text stays too, since that holds for its later copies.
void add_needed(std::set<std::int64_t>& needed, const std::vector<Team>& teams, const Lab& lab) {
  for (const Team& team : teams) {
    std::vector<const Attempt*> attempts = team.standing_attempts(lab);
    // Without times, as from the emulator, all accepted files stand, but only the last of each day can count.
    std::set<int> days;
    std::reverse(attempts.begin(), attempts.end());
    std::erase_if(attempts, [&](const Attempt* attempt) {
      const StoredResult* const stored = attempt->stored;
      return stored != nullptr && stored->result.verdict == Verdict::accepted && !stored->result.timing &&
             !days.insert(attempt->days_late).second;
    });
    for (const Attempt& attempt : team.attempts) {
      if (attempt.withdrawn) attempts.push_back(&attempt);
    }
    for (const Attempt* attempt : attempts) {
      for (const Submission* copy : attempt->copies) needed.insert(copy->id);
    }
  }
}

Contest contest_of(const Semester& semester, const Lab& lab, const std::vector<Team>& teams) {
  const std::int64_t now = moment_now().minutes;
  const std::optional<Moment>& deadline = lab.settings.deadline;
  const std::int64_t due = deadline ? utc_minutes(*deadline, semester.course.time_zone) : 0;
  const std::int64_t closes = due + static_cast<std::int64_t>(lab.settings.scoring.grace_minutes) + 1;
  Contest contest;
  bool awaits_worker = false;
  bool is_unsettled = deadline && now < closes;
  for (const Team& team : teams) {
    for (const Attempt* attempt : team.standing_attempts(lab)) {
      if (attempt->is_queued()) contest.queued.insert(attempt->submission->receipt->id);
      if (!attempt->is_queued() && !attempt->is_provisional()) continue;
      awaits_worker = awaits_worker || (attempt->is_queued() && attempt->days_late == 0);
      // What comes later under an extension is timed again too, but does not reopen the contest.
      is_unsettled = is_unsettled || attempt->submission->stamp.time->minutes < closes;
    }
  }
  if (deadline ? !is_unsettled : has_final_times(teams, lab)) contest.state = Contest::State::final;
  if (!deadline) return contest;
  const int freeze_minutes = semester.course.server.freeze_minutes;
  const std::int64_t freezes = freeze_minutes > 0 ? due - freeze_minutes : closes;
  if (now < closes) contest.next_change = 60 * (now < freezes ? freezes : closes);
  if (freeze_minutes > 0 && now >= freezes && is_unsettled) {
    contest.state = Contest::State::frozen;
    contest.frozen_at = 60 * freezes;
  }
  if (!awaits_worker) contest.finalists = awaiting_final_timing(semester, lab);
  return contest;
}

}  // namespace

Contests contests_of(const Installation& installation, const Semester& semester) {
  Contests contests{{}, leaderboard_of(semester), {}, {}};
  std::set<std::int64_t> needed;
  std::vector<const Lab*> frozen;
  for (const Lab& lab : semester.course.labs) {
    const std::vector<Team> teams = teams_of(semester, lab);
    add_needed(needed, teams, lab);
    if ((contests.by_lab[lab.name] = contest_of(semester, lab, teams)).frozen_at) frozen.push_back(&lab);
  }
  if (frozen.empty()) {
    contests.shown = contests.live;
  } else {
    Stored earlier = semester.stored;
    std::erase_if(earlier.submissions, [&](const Submission& file) {
      const std::optional<std::int64_t> frozen_at =
          file.stamp.time && contests.by_lab.contains(file.lab) ? contests.by_lab[file.lab].frozen_at : std::nullopt;
      return frozen_at && 60 * utc_minutes(*file.stamp.time, semester.course.time_zone) >= *frozen_at;
    });
    const Semester before(installation, std::move(earlier));
    contests.shown = leaderboard_of(before);
    for (const Lab* lab : frozen) add_needed(needed, teams_of(before, *lab), *lab);
  }
  for (const Submission& file : semester.stored.submissions) {
    if (file.receipt && !needed.contains(file.id) && semester.stored.results.contains(file.id))
      contests.outdone.push_back(file.id);
  }
  return contests;
}

}  // namespace warplab
