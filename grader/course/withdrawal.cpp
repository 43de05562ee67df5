#include "grader/course/withdrawal.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/config/labs.h"
#include "grader/course/counted_attempts.h"
#include "grader/course/lab_marks.h"

namespace warplab {
namespace {

using SubmittedFiles = std::vector<const Submission*>;

// An attempt with all its copies, or one file that could not be graded.
struct Choice {
  SubmittedFiles files;
  bool is_attempt;
  std::string verdict;
  std::string time;

  std::int64_t withdrawal() const {
    std::int64_t last = 0;
    for (const Submission* file : files) last = std::max(last, file->withdrawal);
    return last;
  }
};

std::string time_text(const Stamp& stamp) { return stamp.time ? moment_text(*stamp.time) : ""; }

Choice choice_of(const Submission& file) { return {{&file}, false, "not graded", time_text(file.stamp)}; }

std::vector<Choice> choices_of_nobody(const Semester& semester, const std::string& name, const Lab& lab) {
  std::vector<Choice> choices;
  for (const Submission& file : semester.stored.submissions) {
    if (file.senders.empty() && file.counts_for_mark() && file.file == name &&
        (file.lab.empty() || file.lab == lab.name))
      choices.push_back(choice_of(file));
  }
  return choices;
}

std::vector<Choice> choices_of(const Semester& semester, const std::string& student, const Lab& lab) {
  std::vector<Choice> choices;
  for (const Team& team : teams_of(semester, lab)) {
    if (!team.members.contains(student)) continue;
    for (const Attempt& attempt : team.attempts)
      choices.push_back(
          {attempt.copies, true, std::string(name_of(result_of(attempt, lab).verdict)), time_text(attempt.stamp)});
    SubmittedFiles unclear = team.unclear;
    unclear.insert(unclear.end(), team.set_aside.begin(), team.set_aside.end());
    std::sort(unclear.begin(), unclear.end());
    for (const Submission* file : unclear) choices.push_back(choice_of(*file));
  }
  return choices;
}

std::optional<Entry> entry_of(const Semester& semester, const std::string& student, const Lab& lab) {
  std::vector<std::string> notes;
  for (const Entry& entry : standings_of(semester, lab, true, notes).entries) {
    if (entry.student == student) return entry;
  }
  return std::nullopt;
}

std::vector<const Choice*> usual_choice(const std::vector<Choice>& choices, const std::optional<Entry>& entry,
                                        bool undo) {
  std::int64_t last = 0;
  for (const Choice& choice : choices) last = std::max(last, choice.withdrawal());
  const auto where = [&](auto holds) {
    std::vector<const Choice*> found;
    for (const Choice& choice : choices) {
      if (choice.withdrawal() == (undo ? std::max<std::int64_t>(last, 1) : 0) && holds(choice))
        found.push_back(&choice);
    }
    return found;
  };
  if (undo) return where([](const Choice& /*any*/) { return true; });
  std::vector<const Choice*> unclear = where([](const Choice& choice) { return !choice.is_attempt; });
  if (!entry || (!entry->score && !unclear.empty())) return unclear;
  return where(
      [&](const Choice& choice) { return choice.is_attempt && choice.files[0]->sha256 == entry->result.sha256; });
}

std::string student_or_member(const Semester& semester, const std::string& text, const std::string& lab) {
  const std::set<std::string> members = semester.students_named(text, lab);
  return members.empty() ? student_meant(semester, text) : *members.begin();
}

}  // namespace

Withdrawn withdraw(Semester& semester, const Withdrawal& request) {
  const Lab& lab = find_lab(semester.course.labs, request.lab);
  if (!semester.stored.labs.contains(lab.name)) throw InputError("the results hold no file for " + lab.name);
  std::vector<Choice> choices = choices_of_nobody(semester, request.student, lab);
  std::optional<Entry> entry;
  if (choices.empty()) {
    const std::string student = student_or_member(semester, request.student, lab.name);
    choices = choices_of(semester, student, lab);
    entry = entry_of(semester, student, lab);
  }
  if (request.attempt && (*request.attempt < 1 || *request.attempt > std::ssize(choices))) {
    throw InputError(fmt::format("{} has no attempt {} at {}, but {} in all", request.student, *request.attempt,
                                 lab.name, choices.size()));
  }
  std::vector<const Choice*> chosen = request.attempt ? std::vector<const Choice*>{&choices[*request.attempt - 1]}
                                                      : usual_choice(choices, entry, request.undo);
  std::erase_if(chosen, [&](const Choice* choice) { return (choice->withdrawal() != 0) != request.undo; });
  if (chosen.empty()) {
    throw InputError(fmt::format("{} has no {}attempt at {} {}", request.student, request.attempt ? "such " : "",
                                 lab.name, request.undo ? "that is withdrawn" : "left to withdraw"));
  }
  const std::int64_t withdrawal = request.undo ? 0 : next_withdrawal(semester.stored);
  Withdrawn done;
  for (const Choice* choice : chosen) {
    done.files.push_back(choice->files.front()->file);
    std::vector<Submission>& all = semester.stored.submissions;
    for (const Submission* file : choice->files) all[file - all.data()].withdrawal = withdrawal;
  }
  for (const Choice& choice : choices) {
    done.attempts.push_back({std::to_string(done.attempts.size() + 1), choice.files.front()->file, choice.time,
                             choice.verdict, choice.withdrawal() != 0 ? "withdrawn" : ""});
  }
  return done;
}

}  // namespace warplab
