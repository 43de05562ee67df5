#include "grader/course/arrival.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "grader/base/names.h"
#include "grader/config/labs.h"
#include "grader/course/file_kinds.h"
#include "grader/course/gradebook.h"
#include "grader/course/roster_facts.h"
#include "grader/course/semester.h"
#include "grader/course/submissions.h"

namespace warplab {
namespace {

using Form = Submission::Form;

void replace_course(Stored& stored, const CourseFile& file) {
  const Course course = parse_course(file);
  stored.course = file;
  stored.uses_pseudonyms = course.pseudonyms.value_or(stored.uses_pseudonyms);
  for (const Lab& lab : course.labs) {
    if (stored.labs.contains(lab.name)) stored.labs[lab.name].rules = file;
  }
}

// A student who has handed in nothing has no submission to carry their pseudonym to a new key.
void replace_roster(Stored& stored, const Gradebook& book) {
  for (const Person& person : stored.roster.people()) {
    const Roster::Match match = book.roster.find(person.identity, person.key);
    if (!match.sure() || !book.roster.find_key(person.key).empty()) continue;
    const std::string& key = book.roster.people()[*match.people.begin()].key;
    if (stored.pseudonyms.contains(key)) continue;
    if (auto pseudonym = stored.pseudonyms.extract(person.key)) stored.pseudonyms[key] = pseudonym.mapped();
  }
  stored.roster = book.roster;
  stored.roster_encoding = book.sheet.encoding();
}

std::string sender_text(const Submission& submission) {
  std::string text;
  for (const Sender& sender : submission.senders)
    text += join({sender.identity.system, sender.identity.id, sender.identity.name, sender.identity.email, ""}, "\n");
  return text;
}

// The same for a file that an earlier run has read.
std::string fingerprint_of(const Submission& submission) {
  return join({std::to_string(static_cast<int>(submission.form)), sender_text(submission), submission.lab,
               submission.file, submission.sha256, submission.kept ? "kept" : ""},
              std::string_view("\0", 1));
}

[[noreturn]] void refuse_empty(const Arrival& arrival, const std::vector<Submission>& found) {
  const auto weight = [](const Submission& file) {
    return std::tuple(!file.reason.empty(), file.form == Form::unclear, is_source(file.file));
  };
  const auto shown = std::max_element(found.begin(), found.end(),
                                      [&](auto& left, auto& right) { return weight(left) < weight(right); });
  const bool has_example = shown != found.end() && !shown->reason.empty();
  throw NothingToGrade(fmt::format(
      "{} holds no file named like <student>/<lab>.cu or <lab>_<student>.cu{}, and none from a course system{}",
      arrival.download->string(), arrival.lab ? " for " + *arrival.lab : "",
      has_example ? fmt::format(" ({}: {})", shown->file, shown->reason) : ""));
}

// A folder without one lab's file is most likely the wrong folder. Only what a known student has sent is kept of it.
void require_work(std::vector<Submission>& found, const Stored& stored, const Arrival& arrival) {
  if (std::any_of(found.begin(), found.end(), std::mem_fn(&Submission::names_lab))) return;
  Stored copy = stored;
  const Directory known(file_submissions(copy).students);
  std::vector<Submission> kept = found;
  std::erase_if(kept, [&](const Submission& file) {
    const bool is_open = file.lab.empty() ? !stored.labs.empty() : stored.labs.contains(file.lab) || arrival.lab;
    if (file.form != Form::unclear || file.senders.empty() || !is_open) return true;
    const Identity& who = file.senders.front().identity;
    return who.system.empty() && stored.roster.find(who).people.empty() && known.find(who.name).empty();
  });
  if (kept.empty()) refuse_empty(arrival, found);
  found = kept;
}

// Students who zip their whole kit hand in last week's lab again, and the odd one next week's. An assignment's own labs
// are those for which most of its download's students have new work.
void mark_strays(std::vector<Submission>& found, const Stored& stored) {
  std::set<std::string> earlier;
  const auto text_of = [](const Submission& file) {
    return join({file.senders.empty() ? "" : folded(file.senders[0].identity.name), file.lab, file.sha256}, "\n");
  };
  std::map<std::string, bool> known;  // whether each was a stray
  for (const Submission& file : stored.submissions) {
    earlier.insert(text_of(file));
    known[fingerprint_of(file)] = file.stray;
  }
  std::map<std::string, std::set<std::string>> workers;
  for (const Submission& file : found) {
    const auto before = known.find(fingerprint_of(file));
    const bool repeats = before != known.end() ? before->second : file.bundled && earlier.contains(text_of(file));
    if (file.names_lab && !repeats) workers[file.lab].insert(sender_text(file));
  }
  std::size_t most = 0;
  for (const auto& [lab, senders] : workers) most = std::max(most, senders.size());
  for (Submission& file : found) file.stray = file.bundled && most > 0 && 2 * workers[file.lab].size() <= most;
}

void add_submissions(Stored& stored, std::vector<Submission> found, std::int64_t run, const std::string& origin) {
  std::map<std::string, std::size_t> known;
  for (std::size_t index = 0; index < stored.submissions.size(); ++index)
    known[fingerprint_of(stored.submissions[index])] = index;
  for (Submission& file : found) {
    const auto [place, is_new] = known.try_emplace(fingerprint_of(file), stored.submissions.size());
    if (is_new) {
      file.id = stored.submissions.empty() ? 1 : stored.submissions.back().id + 1;
      file.first_run = run;
      if (file.senders.size() > 1) {
        std::vector<std::string> names;
        for (const Sender& sender : file.senders) names.push_back(sender.identity.name);
        file.group = join(names, ", ");
      }
      stored.submissions.push_back(file);
    }
    Submission& kept = stored.submissions[place->second];
    kept.last_run = run;
    kept.origin = origin;
    kept.reason = file.reason;
    kept.stray = kept.stray && file.stray;
  }
}

// The instructor has given a file of nobody's an owner, or renamed a stranger's folder, and graded it again.
void withdraw_renamed(Stored& stored, std::int64_t run, const std::string& origin) {
  std::set<std::pair<std::string, std::string>> arrived;
  for (const Submission& file : stored.submissions) {
    if (file.first_run == run && file.form == Form::attempt) arrived.insert({file.lab, file.sha256});
  }
  for (Submission& file : stored.submissions) {
    if (file.last_run == run || file.withdrawal != 0 || !arrived.contains({file.lab, file.sha256})) continue;
    const bool of_a_stranger = !stored.roster.empty() && file.origin == origin && !file.senders.empty() &&
                               !file.owners().front().link && !stored.roster.find(file.senders[0].identity).sure();
    if (file.senders.empty() || of_a_stranger) file.withdrawal = next_withdrawal(stored);
  }
}

}  // namespace

std::set<std::string> add_arrival(Stored& stored, const Arrival& arrival) {
  const bool is_new = stored.submissions.empty() && stored.course.text.empty();
  if (arrival.course || is_new) replace_course(stored, course_file(arrival.course));
  const Course course = course_of(stored);
  const Encoding encoding = arrival.encoding ? arrival.encoding : course.encoding;
  if (arrival.roster) replace_roster(stored, read_gradebook(*arrival.roster, encoding));
  std::int64_t run = 1;
  for (const Submission& submission : stored.submissions) run = std::max(run, submission.last_run + 1);
  std::set<std::string> labs;
  if (arrival.lab) labs.insert(find_lab(course.labs, *arrival.lab).name);
  if (arrival.download) {
    const std::string origin = to_utf8(weakly_canonical(absolute(*arrival.download)).string());
    std::vector<Submission> found =
        read_submissions(*arrival.download, course.labs, {arrival.lab, encoding, arrival.results});
    require_work(found, stored, arrival);
    mark_strays(found, stored);
    for (const Submission& file : found) {
      if (file.names_lab) stored.labs.try_emplace(file.lab, StoredLab{stored.course});
      if (file.names_lab && !file.stray) labs.insert(file.lab);
    }
    add_submissions(stored, std::move(found), run, origin);
    withdraw_renamed(stored, run, origin);
  } else if (arrival.lab && !stored.labs.contains(*labs.begin())) {
    throw InputError("the results hold no file for " + *labs.begin());
  }
  if (arrival.lab) {
    const std::string& name = *labs.begin();
    stored.labs.try_emplace(name, StoredLab{stored.course}).first->second.named = true;
  }
  apply_roster_facts(stored, course, run, arrival.roster.has_value());
  for (Submission& file : stored.submissions) {
    if (file.last_run == run && !file.stamp.is_known()) file.stamp.time = arrival.received;
  }
  return labs;
}

}  // namespace warplab
