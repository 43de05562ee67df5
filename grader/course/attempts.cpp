#include "grader/course/attempts.h"

#include <algorithm>
#include <functional>
#include <map>

#include "grader/course/contenders.h"
#include "grader/course/deadlines.h"

namespace warplab {
namespace {

using Members = std::set<std::string>;

Members members_of(const Submission& submission) {
  Members members;
  for (const Sender& sender : submission.owners()) members.insert(sender.student);
  return members;
}

bool is_for(const Submission& submission, const Lab& lab) {
  return submission.counts_for_mark() && !submission.senders.empty() &&
         (submission.lab == lab.name || submission.lab.empty());
}

// What a member mails for a lab that their group has handed in is the group's.
std::map<Members, std::vector<const Submission*>> submissions_by_team(const Semester& semester, const Lab& lab) {
  std::map<std::string, std::set<Members>> groups;
  for (const Submission& submission : semester.stored.submissions) {
    if (!is_for(submission, lab) || submission.withdrawal != 0 || submission.owners().size() < 2) continue;
    for (const Sender& member : submission.owners()) groups[member.student].insert(members_of(submission));
  }
  std::map<Members, std::vector<const Submission*>> teams;
  for (const Submission& submission : semester.stored.submissions) {
    if (!is_for(submission, lab)) continue;
    const Members members = members_of(submission);
    const auto own = members.size() == 1 ? groups.find(*members.begin()) : groups.end();
    teams[own != groups.end() && own->second.size() == 1 ? *own->second.begin() : members].push_back(&submission);
  }
  return teams;
}

// Where the records do not tell, what grade read later is taken to be later.
bool came_before(const Submission& one, const Submission& other, const std::string& zone) {
  if (is_before(other.stamp, one.stamp, zone)) return false;
  return is_before(one.stamp, other.stamp, zone) || one.id < other.id;
}

// A copy that came with another assignment, or without a time, must not change when the text was handed in.
const Submission* first_copy(const std::vector<const Submission*>& copies, const std::string& zone) {
  const auto weight = [](const Submission* copy) {
    return std::tuple(!copy->stray, copy->stamp.time || copy->stamp.late, copy->stamp.is_known());
  };
  const Submission* first = copies.front();
  for (const Submission* copy : copies) {
    if (weight(copy) > weight(first) || (weight(copy) == weight(first) && is_before(copy->stamp, first->stamp, zone)))
      first = copy;
  }
  return first;
}

const Submission* last_copy(const Attempt& attempt, const std::string& zone) {
  const Submission* last = first_copy(attempt.copies, zone);
  for (const Submission* copy : attempt.copies) {
    if (!copy->stray && is_before(last->stamp, copy->stamp, zone)) last = copy;
  }
  return last;
}

class Builder {
 public:
  Builder(const Semester& semester, const Lab& lab)
      : semester_(semester), lab_(lab.name), zone_(semester.course.time_zone), deadlines_(semester, lab) {
    for (const Submission& submission : semester.stored.submissions) {
      if (submission.form != Submission::Form::attempt || submission.withdrawal != 0) continue;
      opened_in_.try_emplace(submission.lab, submission.first_run);
      for (const Sender& sender : submission.owners()) attempts_of_[sender.student].push_back(&submission);
    }
  }

  Team team_of(const Members& members, const std::vector<const Submission*>& submissions) const {
    Team team{members};
    std::vector<const Submission*> unclear;
    std::vector<Attempt> attempts;
    for (const Submission* submission : submissions) {
      if (members.size() > 1 && !submission->group.empty())
        team.group = {join({members.begin(), members.end()}, "\n"), submission->group};
      if (submission->form == Submission::Form::unclear) {
        (submission->withdrawal == 0 ? unclear : team.set_aside).push_back(submission);
        continue;
      }
      const auto same = std::find_if(attempts.begin(), attempts.end(), [&](const Attempt& each) {
        return each.submission->sha256 == submission->sha256;
      });
      (same == attempts.end() ? attempts.emplace_back(Attempt{submission}) : *same).copies.push_back(submission);
    }
    for (Attempt& attempt : attempts) {
      complete(attempt, members, unclear);
      const auto later = std::find_if(team.attempts.begin(), team.attempts.end(), [&](const Attempt& other) {
        return came_before(*last_copy(attempt, zone_), *last_copy(other, zone_), zone_);
      });
      team.attempts.insert(later, attempt);
    }
    for (const Submission* file : unclear) {
      if (!is_settled(*file, team)) team.unclear.push_back(file);
    }
    return team;
  }

 private:
  void complete(Attempt& attempt, const Members& members, const std::vector<const Submission*>& unclear) const {
    const auto weight = [&](const Submission* copy) {
      const auto stored = semester_.stored.results.find(copy->id);
      const bool graded = stored != semester_.stored.results.end();
      return std::tuple(copy->source != nullptr, graded, graded && is_decided(stored->second.result.verdict));
    };
    for (const Submission* copy : attempt.copies) {
      attempt.withdrawn = attempt.withdrawn || copy->withdrawal != 0;
      if (weight(copy) > weight(attempt.submission)) attempt.submission = copy;
    }
    const auto stored = semester_.stored.results.find(attempt.submission->id);
    if (stored != semester_.stored.results.end()) attempt.stored = &stored->second;
    const Submission* const first = first_copy(attempt.copies, zone_);
    attempt.stamp = first->stamp;
    // A time cannot be set against Canvas's flag, so where the text came both ways, the better holds.
    for (const bool timed : {false, true}) {
      std::vector<const Submission*> alike = attempt.copies;
      std::erase_if(alike, [&](auto* copy) {
        return copy->stray || !(timed ? copy->stamp.time.has_value() : copy->stamp.late.has_value());
      });
      if (alike.empty()) continue;
      const Stamp& stamp = first_copy(alike, zone_)->stamp;
      if (deadlines_.days_late(stamp, members) < deadlines_.days_late(attempt.stamp, members)) attempt.stamp = stamp;
    }
    // Canvas's flag is then that of the other assignment, and this lab's own has passed or is unknown.
    if (first->stray && attempt.stamp.late) attempt.stamp.late = true;
    // A file that the instructor has picked out or unpacked is as late as what it came from.
    if (!attempt.stamp.is_known() && !unclear.empty()) attempt.stamp = first_copy(unclear, zone_)->stamp;
    attempt.days_late = deadlines_.days_late(attempt.stamp, members);
  }

  // A file that may be for any lab is settled by an attempt at any. But next week's lab does not mend this week's file.
  bool mends(const Submission& attempt, const Submission& file) const {
    if (!file.lab.empty()) return attempt.lab == file.lab;
    const auto was_open = [&](const std::string& lab) {
      return opened_in_.contains(lab) && opened_in_.at(lab) <= file.first_run;
    };
    return was_open(attempt.lab) || !was_open(lab_);
  }

  bool is_settled(const Submission& file, const Team& team) const {
    for (const std::string& member : team.members) {
      const auto own = attempts_of_.find(member);
      if (own == attempts_of_.end()) continue;
      for (const Submission* attempt : own->second) {
        if (!file.names_lab && attempt->file == file.file && attempt->lab != file.lab) return true;
        const bool as_new = is_before(file.stamp, attempt->stamp, zone_) ||
                            (!is_before(attempt->stamp, file.stamp, zone_) && attempt->last_run > file.first_run);
        if (as_new && mends(*attempt, file)) return true;
      }
    }
    return false;
  }

  const Semester& semester_;
  const std::string& lab_;
  const std::string& zone_;
  Deadlines deadlines_;
  std::map<std::string, std::vector<const Submission*>> attempts_of_;  // by student, in every lab
  std::map<std::string, std::int64_t> opened_in_;                      // by lab: the run that brought its first attempt
};

}  // namespace

std::vector<const Attempt*> Team::standing_attempts(const Lab& lab) const {
  std::vector<const Attempt*> standing;
  for (const Attempt& attempt : attempts) {
    if (!attempt.withdrawn) standing.push_back(&attempt);
  }
  if (lab.settings.scoring.attempt != Scoring::Attempt::latest || standing.empty())
    return contenders_among(standing, lab);
  // What only came along with another assignment was not handed in to replace anything, so it counts only if it is
  // better.
  const auto latest = std::find_if(standing.rbegin(), standing.rend(), [](const Attempt* attempt) {
    return !std::all_of(attempt->copies.begin(), attempt->copies.end(), std::mem_fn(&Submission::stray));
  });
  if (latest == standing.rend() || latest == standing.rbegin()) return {standing.back()};
  return {*latest, standing.back()};
}

std::vector<Team> teams_of(const Semester& semester, const Lab& lab) {
  const Builder builder(semester, lab);
  std::vector<Team> teams;
  for (const auto& [members, submissions] : submissions_by_team(semester, lab))
    teams.push_back(builder.team_of(members, submissions));
  return teams;
}

bool has_final_times(const std::vector<Team>& teams, const Lab& lab) {
  bool is_timed = false;
  for (const Team& team : teams) {
    for (const Attempt* attempt : team.standing_attempts(lab)) {
      if (attempt->is_queued() || attempt->is_provisional()) return false;
      is_timed = is_timed || (attempt->stored != nullptr && attempt->stored->result.timing);
    }
  }
  return is_timed;
}

}  // namespace warplab
