#include "grader/course/arrival.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "grader/config/labs.h"
#include "grader/course/file_kinds.h"
#include "grader/course/gradebook.h"
#include "grader/course/groups.h"
#include "grader/course/names.h"
#include "grader/course/receipts.h"
#include "grader/course/semester.h"
#include "grader/course/strays.h"
#include "grader/course/submissions.h"
#include "grader/course/worksheet.h"

namespace warplab {
namespace {

using Form = Submission::Form;

void replace_course(const Installation& installation, Stored& stored, const CourseFile& file) {
  const Course course = parse_course(installation, file);
  stored.course = file;
  stored.uses_pseudonyms = course.pseudonyms.value_or(stored.uses_pseudonyms);
  for (const Lab& lab : course.labs) {
    if (stored.labs.contains(lab.name)) stored.labs[lab.name].rules = file;
  }
}

// A roster that has other keys throughout, such as another system's, is matched by name. One that only lacks a key has
// dropped that student, and whoever has their name is someone else.
void note_departures(Stored& stored, const Roster& next) {
  const std::vector<Person>& people = stored.roster.people();
  const bool keeps_keys = std::any_of(people.begin(), people.end(),
                                      [&](const Person& person) { return !next.find_key(person.key).empty(); });
  for (const Person& person : next.people()) stored.departed.erase(person.key);
  for (const Person& person : people) {
    if (!next.find_key(person.key).empty() || folded(person.key) == folded(person.identity.name)) continue;
    std::set<std::string> namesakes;
    for (const std::size_t other : stored.roster.find_named(person.identity.name)) namesakes.insert(people[other].key);
    namesakes.erase(person.key);
    if (keeps_keys || !namesakes.empty()) stored.departed[person.key] = namesakes;
  }
}

// A student who has handed in nothing has no submission to carry their pseudonym to a new key.
void replace_roster(Stored& stored, const Gradebook& book) {
  note_departures(stored, book.roster);
  for (const Person& person : stored.roster.people()) {
    if (stored.departed.contains(person.key)) continue;
    const Roster::Match match = book.roster.find(person.identity, person.key);
    if (!match.sure() || !book.roster.find_key(person.key).empty()) continue;
    const std::string& key = book.roster.people()[*match.people.begin()].key;
    if (stored.pseudonyms.contains(key)) continue;
    if (auto pseudonym = stored.pseudonyms.extract(person.key)) stored.pseudonyms[key] = pseudonym.mapped();
  }
  stored.roster = book.roster;
  stored.roster_encoding = book.sheet.encoding();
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

// Filing changes what is stored, so it gets a copy.
Directory students_so_far(Stored stored) { return Directory(file_submissions(stored).students); }

// A folder without one lab's file is most likely the wrong folder. Only what a known student has sent is kept of it.
void require_work(std::vector<Submission>& found, const Stored& stored, const Directory& known,
                  const Arrival& arrival) {
  if (std::any_of(found.begin(), found.end(), std::mem_fn(&Submission::names_lab))) return;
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

// Strays have no groups, extensions or times of their own, and only their download can give them those.
void require_own_files(const Stored& stored, const std::string& lab) {
  if (!stored.labs.contains(lab)) throw InputError("the results hold no file for " + lab);
  bool has_strays = false;
  for (const Submission& file : stored.submissions) {
    if (file.lab == lab && !file.stray) return;
    has_strays = has_strays || file.lab == lab;
  }
  if (has_strays && !stored.labs.at(lab).named)
    throw InputError(fmt::format("{0} came only with another lab's download; grade that download with --lab {0}", lab));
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
    if (file.rival.empty()) kept.rival.clear();
    kept.stray = kept.stray && file.stray;
  }
}

// The instructor has given a file of nobody's an owner, or renamed a stranger's folder, and graded it again.
void withdraw_renamed(Stored& stored, std::int64_t run, const std::string& origin) {
  std::map<std::pair<std::string, std::string>, std::vector<Submission*>> arrived;
  for (Submission& file : stored.submissions) {
    if (file.first_run == run && file.form == Form::attempt) arrived[{file.lab, file.sha256}].push_back(&file);
  }
  for (Submission& file : stored.submissions) {
    if (file.last_run == run || file.withdrawal != 0 || file.receipt || !arrived.contains({file.lab, file.sha256}))
      continue;
    const bool of_a_stranger = !stored.roster.empty() && file.origin == origin && !file.senders.empty() &&
                               !file.owners().front().link && !stored.roster.find(file.senders[0].identity).sure();
    if (!file.senders.empty() && !of_a_stranger) continue;
    file.withdrawal = next_withdrawal(stored);
    for (Submission* renamed : arrived[{file.lab, file.sha256}]) {
      if (!renamed->stamp.is_known()) renamed->stamp = file.stamp;
    }
  }
}

// A folder of mail fills up over the weeks, so the time is that of its newest files only. The same text keeps its first
// time, and so a time that was given before can only be put earlier.
void date_newest_files(Stored& stored, const Moment& received, std::int64_t run, const std::string& zone) {
  const auto is_open = [&](const Submission& file) {
    return file.last_run == run && file.counts_for_mark() && (!file.stamp.is_known() || file.stamp.from_instructor);
  };
  std::int64_t newest = 0;
  for (const Submission& file : stored.submissions) newest = std::max(newest, is_open(file) ? file.first_run : 0);
  for (Submission& file : stored.submissions) {
    if (!is_open(file) || file.first_run != newest) continue;
    if (!file.stamp.time || utc_minutes(received, zone) < utc_minutes(*file.stamp.time, zone))
      file.stamp.time = received;
    file.stamp.from_instructor = true;
  }
}

}  // namespace

std::set<std::string> add_arrival(const Installation& installation, Stored& stored, const Arrival& arrival) {
  const bool is_new = stored.submissions.empty() && stored.course.text.empty();
  if (arrival.course || is_new) replace_course(installation, stored, course_file(installation, arrival.course));
  const Course course = course_of(installation, stored);
  const Encoding encoding = arrival.encoding ? arrival.encoding : course.encoding;
  if (arrival.roster) replace_roster(stored, read_gradebook(*arrival.roster, encoding));
  std::int64_t run = 1;
  for (const Submission& submission : stored.submissions) run = std::max(run, submission.last_run + 1);
  std::set<std::string> labs;
  if (arrival.lab) labs.insert(course.find(*arrival.lab).name);
  if (arrival.download) {
    const std::string origin = to_utf8(weakly_canonical(absolute(*arrival.download)).string());
    const Directory known = students_so_far(stored);
    const auto is_student = [&](const std::string& name) { return !known.find(name, true).empty(); };
    std::vector<Submission> found =
        read_submissions(installation, *arrival.download, course.labs,
                         {arrival.lab, encoding, arrival.results, is_student, arrival.stop});
    require_work(found, stored, known, arrival);
    mark_strays(found, stored, course);
    for (const Submission& file : found) {
      if (file.names_lab) stored.labs.try_emplace(file.lab, StoredLab{stored.course});
      if (file.names_lab && !file.stray) labs.insert(file.lab);
    }
    add_submissions(stored, std::move(found), run, origin);
    withdraw_renamed(stored, run, origin);
  } else if (arrival.lab) {
    require_own_files(stored, *labs.begin());
  }
  if (arrival.lab) {
    const std::string& name = *labs.begin();
    stored.labs.try_emplace(name, StoredLab{stored.course}).first->second.named = true;
  }
  apply_worksheet(stored, run, arrival.roster.has_value());
  bind_groups(stored, course, run, arrival.roster.has_value());
  regroup_open_labs(stored, course);
  if (arrival.received) date_newest_files(stored, *arrival.received, run, course.time_zone);
  return labs;
}

}  // namespace warplab
