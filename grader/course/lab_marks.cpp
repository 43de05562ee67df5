#include "grader/course/lab_marks.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/course/counted_attempts.h"
#include "grader/course/deadlines.h"
#include "grader/course/scoring.h"

namespace warplab {
namespace {

// Why a mark cannot be told.
struct Question {
  std::string cause;
  std::string remedy;
  std::string own_file{};  // if the cause is a file of the student's own, and so may be shown to them
};

bool is_missing(const Entry& entry) { return entry.result.verdict == Verdict::missing; }

double total_or_less(const Entry& entry) { return entry.score ? entry.score->total() : -1; }

void withhold(Entry& entry, const Question& question) {
  entry.score.reset();
  entry.advice = question.cause + "; " + question.remedy;
  if (!is_missing(entry)) return;
  entry.result.leave_undecided(Verdict::not_run, question.cause);
  entry.result.file = question.own_file;
}

Question question_about(const Result& result) {
  const bool for_another_machine = result.verdict == Verdict::not_run && !result.compiler.empty();
  return {result.file + ": " + result.reason,
          for_another_machine ? fmt::format("run grade with --lab {} on a machine that can run it", result.lab)
                              : "run grade again"};
}

class LabMarker {
 public:
  LabMarker(const Semester& semester, const Lab& lab, std::vector<std::string>& notes)
      : semester_(semester), lab_(lab), notes_(notes), teams_(teams_of(semester, lab)), deadlines_(semester, lab) {}

  std::vector<Entry> mark(bool of_the_class) {
    const std::vector<Entry> counted = counted_attempts(teams_, lab_);
    for (std::size_t index = 0; index < teams_.size(); ++index) add_team(teams_[index], counted[index], of_the_class);
    for (const auto& [key, student] : semester_.filing.students) {
      if (of_the_class && student.enrolled) entries_.try_emplace(key, entry_for(key, missing()));
    }
    withhold_doubtful_zeros();
    add_marks_by_hand();
    if (semester_.stored.labs.at(lab_.name).kept) use_kept_marks();
    apply_overrides();
    note_lateness();
    std::vector<Entry> entries;
    entries.reserve(entries_.size());
    for (auto& [key, entry] : entries_) entries.push_back(std::move(entry));
    sort_entries(entries);
    return entries;
  }

 private:
  Entry missing() const {
    Entry entry{.student = "", .name = "", .result = {}, .score = Score{}};
    entry.result.lab = lab_.name;
    entry.result.verdict = Verdict::missing;
    return entry;
  }

  Entry entry_for(const std::string& key, Entry entry) const {
    const Student& student = semester_.filing.students.at(key);
    entry.student = key;
    entry.name = student.name;
    entry.sender = student.identities.front();
    return entry;
  }

  // Moodle's number is that of this lab's assignment.
  static void name_sender(Entry& entry, const Team& team) {
    for (const Attempt& attempt : team.attempts) {
      for (const Submission* copy : attempt.copies) {
        for (const Sender& sender : copy->owners()) {
          const Identity& who = sender.identity;
          if (sender.student != entry.student || who.system.empty() || copy->stray) continue;
          entry.sender = {who.system, who.id, who.name, who.email.empty() ? entry.sender.email : who.email};
        }
      }
    }
  }

  // A file that has been graded again by itself has a copy without a rival.
  std::optional<Question> question_about_rivals(const Team& team) const {
    const std::vector<const Attempt*> standing = team.standing_attempts(lab_);
    if (standing.empty()) return std::nullopt;
    const std::vector<const Submission*>& copies = standing.back()->copies;
    if (std::any_of(copies.begin(), copies.end(), [](const Submission* copy) { return copy->rival.empty(); }))
      return std::nullopt;
    const Submission& file = *copies.back();
    return Question{fmt::format("{} earns nothing, and {} also defines the lab's function", file.file, file.rival),
                    "grade the one that was meant by itself, in a folder named after the student", file.file};
  }

  // Something of the team's that may be better than what has been judged.
  std::optional<Question> open_question(const Team& team, bool earns_points) const {
    for (const Attempt* attempt : team.standing_attempts(lab_)) {
      const Result result = result_of(*attempt, lab_);
      if (attempt->is_queued()) return Question{result.file + ": " + result.reason, "let serve finish its work"};
      if (!is_decided(result.verdict)) return question_about(result);
    }
    if (team.unclear.empty()) return earns_points ? std::nullopt : question_about_rivals(team);
    const Submission& file = *team.unclear.back();
    return Question{contains(file.reason, file.file) ? file.reason : file.file + ": " + file.reason,
                    "grade the right file in a folder named after the student, or withdraw this one", file.file};
  }

  void add_team(const Team& team, Entry entry, bool of_the_class) {
    entry.group = team.group;
    entry.attempts = static_cast<int>(std::count_if(team.attempts.begin(), team.attempts.end(),
                                                    [](const Attempt& attempt) { return !attempt.withdrawn; }));
    if (entry.attempts == 0 && (team.unclear.empty() || !of_the_class)) return;
    const std::string name = team.group ? team.group->name : semester_.filing.students.at(*team.members.begin()).name;
    if (const std::optional<Question> question =
            open_question(team, total_or_less(entry) > 0 || entry.result.verdict == Verdict::accepted)) {
      // Points that have been earned stand, unless only the latest attempt may count.
      if (total_or_less(entry) > 0 && lab_.settings.scoring.attempt == Scoring::Attempt::best) {
        notes_.push_back(fmt::format("{}: {} keeps the mark of another attempt, but see {}; {}", lab_.name, name,
                                     question->cause, question->remedy));
      } else {
        withhold(entry, *question);
        entry.rank.reset();
      }
    }
    for (const Attempt* attempt : team.standing_attempts(lab_)) {
      const StoredResult* const stored = attempt->stored;
      if (stored != nullptr && stored->retry && is_decided(stored->result.verdict)) {
        notes_.push_back(fmt::format("{}: {} could not be graded afresh, and keeps its earlier result; run grade again",
                                     lab_.name, stored->result.file));
      }
      if (stored != nullptr && stored->result.timing && stored->result.timing->held &&
          stored->result.sha256 != entry.result.sha256) {
        notes_.push_back(fmt::format("{}: the time of {} is held, so another attempt counts: {}", lab_.name,
                                     stored->result.file, *stored->result.timing->held));
      }
      if (attempt->submission->sha256 == entry.result.sha256) counted_.push_back({&team, attempt, name});
    }
    for (const std::string& member : team.members) {
      Entry own = entry_for(member, entry);
      name_sender(own, team);
      const auto [other, is_first] = entries_.try_emplace(member, own);
      if (!is_first && total_or_less(own) > total_or_less(other->second)) other->second = own;
    }
  }

  // Without a roster, a download of Moodle's in which none of a student's classmates appears may be that of groups.
  bool may_be_in_unknown_group(const Student& student) const {
    if (!semester_.stored.roster.empty()) return false;
    bool of_moodle = false;
    for (const auto& [key, entry] : entries_) {
      if (entry.attempts == 0) continue;
      of_moodle = of_moodle || entry.sender.system == "moodle";
      const std::set<std::int64_t>& runs = semester_.filing.students.at(key).runs;
      if (std::any_of(runs.begin(), runs.end(), [&](std::int64_t run) { return student.runs.contains(run); }))
        return false;
    }
    return of_moodle;
  }

  bool has_unbound_partner(const std::string& student) const {
    const Roster& roster = semester_.stored.roster;
    const std::set<std::size_t> own = roster.find_key(student);
    if (!semester_.stored.labs.at(lab_.name).groups_in_doubt || lab_.settings.individual || own.empty()) return false;
    const std::set<std::size_t> members = roster.members_of(roster.people()[*own.begin()].group);
    return std::any_of(members.begin(), members.end(), [&](std::size_t member) {
      const auto entry = entries_.find(roster.people()[member].key);
      return entry != entries_.end() && entry->second.attempts > 0;
    });
  }

  std::vector<const Doubt*> standing_doubts() const {
    std::set<const Submission*> standing;
    for (const Team& team : teams_) {
      standing.insert(team.unclear.begin(), team.unclear.end());
      for (const Attempt& attempt : team.attempts) {
        if (!attempt.withdrawn) standing.insert(attempt.copies.begin(), attempt.copies.end());
      }
    }
    std::vector<const Doubt*> doubts;
    for (const Submission& file : semester_.stored.submissions) {
      const bool of_nobody =
          file.senders.empty() && file.withdrawal == 0 && (file.lab.empty() || file.lab == lab_.name);
      const auto doubt = semester_.filing.doubts.find(file.id);
      if (doubt != semester_.filing.doubts.end() && !file.stray && (of_nobody || standing.contains(&file)))
        doubts.push_back(&doubt->second);
    }
    return doubts;
  }

  std::optional<Question> open_on_server() const {
    const auto is_served = [&](const Submission& file) { return file.receipt && file.lab == lab_.name; };
    if (std::none_of(semester_.stored.submissions.begin(), semester_.stored.submissions.end(), is_served))
      return std::nullopt;
    if (is_before_deadline(lab_, semester_.course.time_zone))
      return Question{"it can be handed in until " + moment_text(*lab_.settings.deadline), "wait for that"};
    if (lab_.settings.deadline || has_final_times(teams_, lab_)) return std::nullopt;
    return Question{"it has no deadline, and can still be handed in",
                    fmt::format("to close it, set labs.{}.deadline", lab_.name)};
  }

  std::optional<Question> doubt_about(const Entry& entry, const std::vector<const Doubt*>& doubts) const {
    for (const Doubt* doubt : doubts) {
      if (doubt->students.contains(entry.student)) return Question{doubt->cause, doubt->remedy};
    }
    if (!is_missing(entry)) return std::nullopt;
    const std::string& zone = semester_.course.time_zone;
    if (still_open_) return still_open_;
    const std::optional<Moment> extension = deadlines_.extension_of({entry.student});
    if (extension && utc_minutes(*extension, zone) > utc_minutes(moment_now(), zone) &&
        (!lab_.settings.deadline || utc_minutes(*extension, zone) > utc_minutes(*lab_.settings.deadline, zone)))
      return Question{"there is an extension until " + moment_text(*extension), "grade again after that"};
    for (const Doubt* doubt : doubts) {
      if (doubt->anyone) return Question{"a file could be theirs: " + doubt->cause, doubt->remedy};
    }
    if (has_unbound_partner(entry.student)) {
      return Question{
          "the roster's groups came after the lab was graded",
          fmt::format(
              "if they hold for it, grade its download again with --roster; if not, set labs.{}.individual = true",
              lab_.name)};
    }
    if (may_be_in_unknown_group(semester_.filing.students.at(entry.student)))
      return Question{"the files may be those of groups", "give Moodle's grading worksheet as --roster"};
    return std::nullopt;
  }

  void withhold_doubtful_zeros() {
    const std::vector<const Doubt*> doubts = standing_doubts();
    for (auto& [key, entry] : entries_) {
      if (!entry.score || entry.score->points > 0 || entry.result.verdict == Verdict::accepted) continue;
      if (const std::optional<Question> question = doubt_about(entry, doubts)) withhold(entry, *question);
    }
  }

  // A mark for one member of a group holds for those who have none of their own.
  void add_marks_by_hand() {
    if (lab_.settings.scoring.points_by_hand == 0) return;
    std::map<std::string, double> given;
    for (const HandMark& mark : semester_.stored.hand_marks) {
      if (mark.lab != lab_.name) continue;
      for (const std::string& student : semester_.students_named(mark.student, lab_.name)) given[student] = mark.points;
    }
    std::map<std::string, std::set<double>> of_groups;
    for (const auto& [key, entry] : entries_) {
      if (entry.group && given.contains(key)) of_groups[entry.group->key].insert(given[key]);
    }
    for (auto& [key, entry] : entries_) {
      if (entry.group && of_groups[entry.group->key].size() == 1)
        given.try_emplace(key, *of_groups[entry.group->key].begin());
      if (!entry.score) continue;
      if (given.contains(key)) {
        entry.score->by_hand = given[key];
        entry.score->points += given[key];
      } else if (!is_missing(entry)) {
        withhold(entry, {"the part that is marked by hand has no mark yet", "give it to grade with --marks FILE"});
      }
    }
  }

  void use_kept_marks() {
    std::set<std::string> seen;
    for (const Submission& file : semester_.stored.submissions) {
      if (!file.kept || file.lab != lab_.name || file.withdrawal != 0) continue;
      const std::string& key = file.senders.front().student;
      Entry kept = entry_for(key, {.student = "",
                                   .name = "",
                                   .result = file.kept->result,
                                   .rank = file.kept->rank,
                                   .score = file.kept->score,
                                   .source = file.source,
                                   .days_late = file.stamp.days_late.value_or(0),
                                   .attempts = file.form == Submission::Form::attempt ? 1 : 0});
      kept.sender = file.senders.front().identity;
      if (deadlines_.days_late(file.stamp, {key}) < kept.days_late) {
        notes_.push_back(
            fmt::format("{0}: {1} has a later deadline now, but the marks are still those of the earlier "
                        "release; run grade with --lab {0}",
                        lab_.name, kept.name));
      }
      if (!kept.score) kept.advice = kept.result.reason + "; grade the lab's download again";
      if (seen.insert(key).second || total_or_less(kept) > total_or_less(entries_.at(key)))
        entries_.insert_or_assign(key, kept);
    }
  }

  void apply_overrides() {
    for (const Override& rule : semester_.course.overrides) {
      if (rule.lab != lab_.name) continue;
      for (const std::string& student : semester_.students_named(rule.student, lab_.name)) {
        Entry& entry = entries_.try_emplace(student, entry_for(student, missing())).first->second;
        if (!entry.score) entry.score.emplace();
        entry.score->override = rule.score;
        entry.score->override_reason = rule.reason;
        entry.score->bonus_pending = false;
        entry.advice.clear();
      }
    }
  }

  void note_lateness() {
    int unknown = 0;
    for (const auto& [team, attempt, name] : counted_) {
      const Stamp& stamp = attempt->stamp;
      if (stamp.late.value_or(false) && deadlines_.extension_of(team->members)) {
        notes_.push_back(
            fmt::format("{}: {} has an extension and no penalty, since Canvas does not say how late the file was",
                        lab_.name, name));
      }
      if (stamp.is_known() || !lab_.settings.deadline) continue;
      if (!stamp.unread) {
        ++unknown;
        continue;
      }
      notes_.push_back(
          fmt::format("{}: {} has no late penalty, since the date '{}' cannot be read; grade the file with --received",
                      lab_.name, name, *stamp.unread));
    }
    if (unknown == 0) return;
    notes_.push_back(fmt::format(
        "{}: no time of submission is known for {} of the files, so they have no late penalty. Moodle's times come "
        "with its grading worksheet, as --roster; for mail, give --received",
        lab_.name, unknown));
  }

  struct Counted {
    const Team* team;
    const Attempt* attempt;
    std::string name;
  };

  const Semester& semester_;
  const Lab& lab_;
  std::vector<std::string>& notes_;
  std::vector<Team> teams_;
  Deadlines deadlines_;
  std::optional<Question> still_open_ = open_on_server();
  std::map<std::string, Entry> entries_;  // by student
  std::vector<Counted> counted_;
};

}  // namespace

Standings standings_of(const Semester& semester, const Lab& lab, bool of_the_class, std::vector<std::string>& notes) {
  const StoredLab& stored = semester.stored.labs.at(lab.name);
  Standings standings{
      lab.name,    lab.title, stored.reference, stored.ceiling, LabMarker(semester, lab, notes).mark(of_the_class),
      of_the_class};
  standings.provisional = std::any_of(standings.entries.begin(), standings.entries.end(),
                                      [](const Entry& entry) { return entry.provisional; });
  if (!of_the_class) {
    notes.push_back(fmt::format(
        "{0} came only with other labs in {1} students' archives or kits, so it counts in no total, and nobody else "
        "owes it. If it is assigned, grade that download with --lab {0}",
        lab.name, standings.entries.size()));
  }
  return standings;
}

}  // namespace warplab
