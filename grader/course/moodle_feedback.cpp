#include "grader/course/moodle_feedback.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/course/archive.h"
#include "grader/course/feedback.h"
#include "grader/course/worksheet.h"
#include "grader/report/terminal.h"

namespace warplab {
namespace {

using LabNames = std::vector<std::string>;

bool is_of_moodle(const Submission& file) {
  return file.system() == "moodle" && !file.lab.empty() && !file.stray && file.withdrawal == 0;
}

// The labs that one download was the last to bring, by its run.
std::map<std::int64_t, LabNames> assignments_of(const Semester& semester, const Leaderboard& leaderboard) {
  std::map<std::string, std::int64_t> last_runs;
  for (const Submission& file : semester.stored.submissions) {
    if (is_of_moodle(file)) last_runs[file.lab] = std::max(last_runs[file.lab], file.last_run);
  }
  std::map<std::int64_t, LabNames> assignments;
  for (const Standings& standings : leaderboard.labs) {
    if (last_runs.contains(standings.lab)) assignments[last_runs[standings.lab]].push_back(standings.lab);
  }
  return assignments;
}

struct Recipient {
  std::string name;
  std::vector<std::string> students;
};

// By Moodle's number. In an assignment for groups, it reads every number as a group's, so a student's must stay out.
std::map<std::string, Recipient> recipients_of(const Semester& semester, const LabNames& labs, std::int64_t run) {
  std::map<std::string, Recipient> recipients;
  bool of_groups = false;
  for (const Submission& file : semester.stored.submissions) {
    if (!is_of_moodle(file) || std::count(labs.begin(), labs.end(), file.lab) == 0) continue;
    if (file.kept && file.last_run != run) continue;
    const Identity& who = file.senders.front().identity;
    Recipient& recipient = recipients[who.id] = {who.name, {}};
    const bool under_groups_name = !file.members.empty() && !semester.stored.roster.find(who).sure();
    for (const Sender& sender : file.owners()) recipient.students.push_back(sender.student);
    of_groups = of_groups || under_groups_name;
  }
  const Roster& roster = semester.stored.roster;
  if (of_groups || !is_worksheet_of(roster, semester.stored, labs.front())) return recipients;
  for (const Person& person : roster.people())
    recipients.try_emplace(person.identity.id, Recipient{person.identity.name, {person.key}});
  return recipients;
}

// All members see a group's page, so it shows a score only if that is the same for all.
std::optional<Feedback> feedback_for(const Recipient& recipient, const LabNames& labs,
                                     const std::map<std::string, Feedback>& by_student) {
  const auto own = by_student.find(recipient.students.front());
  if (own == by_student.end()) return std::nullopt;
  Feedback feedback = own->second;
  feedback.total.clear();
  std::erase_if(feedback.labs,
                [&](auto& lab) { return std::count(labs.begin(), labs.end(), lab.standings->lab) == 0; });
  if (recipient.students.size() == 1) return feedback;
  feedback.name = recipient.name;
  feedback.pseudonym.clear();
  std::erase_if(feedback.unused, [](const Unused* file) { return file->students.size() == 1; });
  std::erase_if(feedback.labs, [](const Feedback::Lab& lab) { return !lab.entry->group; });
  for (Feedback::Lab& lab : feedback.labs) {
    const auto score_of = [](const Entry& entry) { return entry.score ? entry.score->total() : -1; };
    lab.with_score =
        std::none_of(lab.standings->entries.begin(), lab.standings->entries.end(), [&](const Entry& other) {
          return other.group && other.group->key == lab.entry->group->key && score_of(other) != score_of(*lab.entry);
        });
  }
  return feedback;
}

}  // namespace

std::map<std::string, std::string> moodle_feedback_zips(const Templates& templates, const Semester& semester,
                                                        const Leaderboard& leaderboard) {
  const std::map<std::int64_t, LabNames> assignments = assignments_of(semester, leaderboard);
  if (assignments.empty()) return {};
  const std::map<std::string, Feedback> by_student = feedback_by_student(leaderboard);
  std::map<std::string, std::string> zips;
  for (const auto& [run, labs] : assignments) {
    FileSet pages;
    for (const auto& [number, recipient] : recipients_of(semester, labs, run)) {
      const std::optional<Feedback> feedback = feedback_for(recipient, labs, by_student);
      if (!feedback || feedback->labs.empty()) continue;
      // Moodle splits the name at underscores. All its versions take this form.
      const std::string name =
          join(words(replace_all(replace_all(printable(recipient.name), "_", " "), "/", " ")), " ");
      pages[fmt::format("{}_{}_assignsubmission_file_feedback.html", name, number)] = {
          feedback_page(templates, *feedback)};
    }
    zips[run == assignments.rbegin()->first ? "moodle-feedback.zip" : "moodle-feedback-" + labs.front() + ".zip"] =
        zip_bytes(pages);
  }
  return zips;
}

}  // namespace warplab
