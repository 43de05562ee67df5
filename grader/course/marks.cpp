#include "grader/course/marks.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/course/lab_marks.h"
#include "grader/course/pseudonyms.h"

namespace warplab {
namespace {

using Form = Submission::Form;

// A lab that came only in zipped kits may be last week's or next week's. It is the class's once a download
// has been for that lab, or most students have it.
std::set<std::string> labs_of_the_class(const Semester& semester) {
  std::set<std::string> labs;
  std::map<std::string, std::set<std::string>> workers;
  std::map<std::int64_t, std::map<std::string, int>> downloads;  // by run and lab: how many files
  std::size_t most = 0;
  for (const Submission& file : semester.stored.submissions) {
    if (!file.names_lab || file.withdrawal != 0) continue;
    if (!file.bundled) labs.insert(file.lab);
    if (!file.stray) ++downloads[file.first_run][file.lab];
    for (const Sender& sender : file.owners()) workers[file.lab].insert(sender.student);
    most = std::max(most, workers[file.lab].size());
  }
  for (const auto& [run, files] : downloads) {
    for (const auto& [lab, count] : files) {
      if (count > 1 || files.size() == 1) labs.insert(lab);
    }
  }
  for (const auto& [name, lab] : semester.stored.labs) {
    if (lab.named || 2 * workers[name].size() > most) labs.insert(name);
  }
  return labs;
}

void note_rules_without_a_student(const Semester& semester, std::vector<std::string>& notes) {
  const std::vector<const Lab*> labs = semester.labs();
  const auto check = [&](const char* rule, const std::string& student, const std::string& lab) {
    const auto applies = [&](const Lab* each) { return lab.empty() || each->name == lab; };
    const auto finds = [&](const Lab* each) {
      return applies(each) && !semester.students_named(student, each->name).empty();
    };
    if (std::none_of(labs.begin(), labs.end(), applies) || std::any_of(labs.begin(), labs.end(), finds)) return;
    notes.push_back(
        fmt::format("{} for '{}' was not applied: {} of that id, address or name", rule, student,
                    semester.directory.find(student).empty() ? "there is no student" : "there are several students"));
  };
  for (const Override& each : semester.course.overrides) check("course.toml's override", each.student, each.lab);
  for (const Extension& each : semester.course.extensions) check("course.toml's extension", each.student, each.lab);
  for (const HandMark& each : semester.stored.hand_marks) check("the mark by hand", each.student, each.lab);
  for (const Lab* lab : labs) {
    for (const std::string& student : lab->settings.trusted) check("course.toml's trust", student, lab->name);
  }
}

// A file is listed once, and not at all if it has been graded since.
std::vector<Unused> unused_files(const Semester& semester) {
  std::set<std::string> graded;
  std::int64_t last_run = 0;
  for (const Submission& file : semester.stored.submissions) {
    last_run = std::max(last_run, file.last_run);
    if (file.form == Form::attempt) graded.insert(file.file);
  }
  std::map<std::string, std::pair<std::int64_t, Unused>> by_name;
  for (const Submission& file : semester.stored.submissions) {
    if (file.reason.empty() || file.file.empty() || file.withdrawal != 0 || graded.contains(file.file)) continue;
    auto& [run, unused] = by_name[file.file];
    if (file.last_run < run) continue;
    run = file.last_run;
    unused = {file.file, file.reason, {}, file.form == Form::harmless, run == last_run};
    for (const Sender& sender : file.owners()) unused.students.push_back(sender.student);
  }
  std::vector<Unused> files;
  files.reserve(by_name.size());
  for (const auto& [name, file] : by_name) files.push_back(file.second);
  return files;
}

void add_totals(Leaderboard& leaderboard, const std::vector<const Lab*>& labs) {
  std::map<std::string, Total> totals;
  std::map<std::string, int> marks;
  int counted = 0;
  for (std::size_t index = 0; index < labs.size(); ++index) {
    const Scoring& scoring = labs[index]->settings.scoring;
    const bool counts = leaderboard.labs[index].of_the_class && scoring.weight > 0;
    counted += counts ? 1 : 0;
    leaderboard.full_total += counts ? scoring.weight * scoring.full_points() : 0;
    for (const Entry& entry : leaderboard.labs[index].entries) {
      Total& total = totals.try_emplace(entry.student, Total{entry.student, entry.name, 0}).first->second;
      if (!counts || !entry.score) continue;
      *total.score += scoring.weight * entry.score->total();
      ++marks[entry.student];
    }
  }
  for (auto& [student, total] : totals) {
    if (marks[student] < counted) total.score.reset();
    leaderboard.totals.push_back(total);
  }
}

void drop_repeats(std::vector<std::string>& notes) {
  std::set<std::string> seen;
  std::erase_if(notes, [&](const std::string& note) { return !seen.insert(note).second; });
}

}  // namespace

Leaderboard leaderboard_of(const Semester& semester) {
  Leaderboard leaderboard{semester.course.title, semester.stored.machine, {}, unused_files(semester)};
  for (const Submission& file : semester.stored.submissions) {
    const auto doubt = semester.filing.doubts.find(file.id);
    if (doubt != semester.filing.doubts.end() && file.withdrawal == 0)
      leaderboard.notes.push_back(doubt->second.cause + "; " + doubt->second.remedy);
  }
  const std::vector<const Lab*> labs = semester.labs();
  const std::set<std::string> of_the_class = labs_of_the_class(semester);
  for (const Lab* lab : labs)
    leaderboard.labs.push_back(standings_of(semester, *lab, of_the_class.contains(lab->name), leaderboard.notes));
  note_rules_without_a_student(semester, leaderboard.notes);
  drop_repeats(leaderboard.notes);
  add_totals(leaderboard, labs);
  if (semester.stored.uses_pseudonyms) show_pseudonyms(leaderboard, semester.stored.pseudonyms);
  return leaderboard;
}

}  // namespace warplab
