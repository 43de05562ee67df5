#include "grader/course/strays.h"

#include <algorithm>

#include "common/text.h"
#include "grader/course/names.h"

namespace warplab {
namespace {

// True if the course system has brought the lab before, and never together with any of `labs`.
bool is_of_another_assignment(const Submission& file, const std::set<std::string>& labs, const Stored& stored) {
  std::set<std::int64_t> own_runs;
  std::set<std::int64_t> their_runs;
  for (const Submission& old : stored.submissions) {
    if (old.stray || !old.names_lab || old.system().empty() || old.system() != file.system()) continue;
    if (old.lab == file.lab) own_runs.insert(old.first_run);
    if (labs.contains(old.lab)) their_runs.insert(old.first_run);
  }
  return !own_runs.empty() &&
         std::none_of(own_runs.begin(), own_runs.end(), [&](std::int64_t run) { return their_runs.contains(run); });
}

// Who has work for a lab in the download that no other assignment has brought.
struct Workers {
  std::set<std::string> all{};
  std::set<std::string> known{};  // an earlier run has read that very file of theirs
};

std::map<std::string, Workers> workers_by_lab(const std::vector<Submission>& found, const Stored& stored) {
  const auto text_of = [](const Submission& file) {
    return join({file.senders.empty() ? "" : folded(file.senders[0].identity.name), file.lab, file.sha256}, "\n");
  };
  std::set<std::string> earlier;
  std::map<std::string, bool> was_stray;
  for (const Submission& file : stored.submissions) {
    earlier.insert(text_of(file));
    was_stray[fingerprint_of(file)] = file.stray;
  }
  std::map<std::string, Workers> workers;
  for (const Submission& file : found) {
    const auto before = was_stray.find(fingerprint_of(file));
    const bool is_known = before != was_stray.end();
    const bool repeats =
        is_known ? before->second : (file.bundled || !file.system().empty()) && earlier.contains(text_of(file));
    if (!file.names_lab || repeats) continue;
    workers[file.lab].all.insert(file.sender_text());
    if (is_known) workers[file.lab].known.insert(file.sender_text());
  }
  return workers;
}

// The first run that brought a lab from more than half as many students as have it now.
struct Opening {
  std::int64_t run = INT64_MAX;  // this one
  std::size_t senders = 0;
};

Opening opening_of(const std::string& lab, const Workers& workers, const Stored& stored) {
  std::map<std::int64_t, std::set<std::string>> senders;
  for (const Submission& file : stored.submissions) {
    if (file.lab == lab && file.names_lab && !file.stray) senders[file.first_run].insert(file.sender_text());
  }
  for (const auto& [run, names] : senders) {
    if (2 * names.size() > workers.all.size()) return {run, names.size()};
  }
  return {};
}

std::optional<Moment> deadline_of(const std::string& name, const Course& course) {
  const auto lab = std::find_if(course.labs.begin(), course.labs.end(), [&](auto& each) { return each.name == name; });
  return lab == course.labs.end() ? std::nullopt : lab->settings.deadline;
}

std::set<std::string> own_labs_of(const std::vector<Submission>& found, const Stored& stored, const Course& course) {
  const std::map<std::string, Workers> workers = workers_by_lab(found, stored);
  std::size_t most = 0;
  for (const auto& [lab, each] : workers) most = std::max(most, each.all.size());
  std::map<std::string, Opening> openings;  // of the common labs
  for (const auto& [lab, each] : workers) {
    if (2 * each.all.size() > most) openings[lab] = opening_of(lab, each, stored);
  }
  // Most of the class may have touched last week's file, which had a download of its own before this one.
  std::set<std::string> own;
  for (const auto& entry : openings) {
    const Opening& opening = entry.second;
    const bool is_last_weeks = std::any_of(openings.begin(), openings.end(), [&](const auto& other) {
      return other.second.run > opening.run && 2 * workers.at(other.first).all.size() > opening.senders;
    });
    const Workers& each = workers.at(entry.first);
    if (!is_last_weeks || 2 * each.known.size() > each.all.size()) own.insert(entry.first);
  }
  // Labs that are due together are one assignment, however few have done one of them.
  for (const std::string& lab : std::set(own)) {
    const std::optional<Moment> deadline = deadline_of(lab, course);
    for (const auto& [other, each] : workers) {
      if (deadline && deadline_of(other, course) == deadline) own.insert(other);
    }
  }
  return own;
}

}  // namespace

void mark_strays(std::vector<Submission>& found, const Stored& stored, const Course& course) {
  const std::set<std::string> own_labs = own_labs_of(found, stored, course);
  for (Submission& file : found) {
    file.stray = !own_labs.empty() && !file.lab.empty() && !own_labs.contains(file.lab) &&
                 (file.bundled || is_of_another_assignment(file, own_labs, stored));
  }
}

}  // namespace warplab
