#include "grader/course/worksheet.h"

#include <algorithm>
#include <utility>

namespace warplab {
namespace {

using People = std::set<std::size_t>;

// The rows of the worksheet that tell of this file.
People participants_of(const Submission& file, const Roster& worksheet) {
  if (file.system() != "moodle" || !worksheet.is_worksheet()) return {};
  const Identity& who = file.senders.front().identity;
  if (People members = group_named_by(who, worksheet); !members.empty()) return members;
  const Roster::Match match = worksheet.find({who.system, who.id, who.name});
  const bool numbered = match.sure() && worksheet.people()[*match.people.begin()].identity.id == who.id;
  return numbered ? match.people : People{};
}

// A time that the file shares with one that it has replaced came from a worksheet that was out of date.
bool has_stale_time(const Submission& file, const Stored& stored) {
  return std::any_of(stored.submissions.begin(), stored.submissions.end(), [&](const Submission& older) {
    return older.last_run < file.first_run && older.lab == file.lab && older.stamp.time && file.stamp.time &&
           older.stamp.time->minutes == file.stamp.time->minutes && older.sha256 != file.sha256 &&
           older.system() == "moodle" && older.senders.front().identity == file.senders.front().identity;
  });
}

// The same bytes, handed in again later, keep their first time.
void lend_time(Submission& file, const People& participants, const Stored& stored) {
  bool is_stale = has_stale_time(file, stored);
  for (const std::size_t index : participants) {
    const Stamp& stamp = stored.roster.people()[index].submitted;
    if (stamp.time && std::exchange(is_stale, false)) file.stamp.time = stamp.time;
    if (stamp.time && (!file.stamp.time || stamp.time->minutes < file.stamp.time->minutes))
      file.stamp.time = stamp.time;
    if (!file.stamp.time && stamp.unread) file.stamp.unread = stamp.unread;
  }
}

}  // namespace

std::set<std::size_t> group_named_by(const Identity& who, const Roster& roster) {
  const Roster::Match person = roster.find(who);
  if (who.system.empty() && person.sure() && !person.by_name()) return {};
  People members = roster.members_of(who.name);
  for (std::size_t dash = who.name.find('-'); members.empty() && who.system == "moodle" && dash != std::string::npos;
       dash = who.name.find('-', dash + 1)) {
    members = roster.members_of(who.name.substr(0, dash));
    const People named = roster.find_named(who.name.substr(dash + 1));
    if (std::none_of(named.begin(), named.end(), [&](std::size_t each) { return members.contains(each); }))
      members.clear();
  }
  return members;
}

std::set<std::string> labs_of_worksheet(const Stored& stored) {
  std::map<std::int64_t, std::set<std::string>> by_run;
  for (const Submission& file : stored.submissions) {
    if (!file.counts_for_mark() || file.stray || file.lab.empty() || participants_of(file, stored.roster).empty())
      continue;
    by_run[file.last_run].insert(file.lab);
  }
  return by_run.empty() ? std::set<std::string>{} : by_run.rbegin()->second;
}

// The worksheet has one time for a participant, which is that of the files that the newest download has of theirs.
// A stored worksheet is older than any file that replaces one which it has told of.
void apply_worksheet(Stored& stored, std::int64_t run, bool given) {
  if (!stored.roster.is_worksheet()) return;
  std::map<Identity, std::int64_t> newest;
  std::set<Identity> seen_before;
  for (const Submission& file : stored.submissions) {
    if (file.system() != "moodle" || !file.counts_for_mark()) continue;
    const Identity& who = file.senders.front().identity;
    newest[who] = std::max(newest[who], file.last_run);
    if (file.first_run != run) seen_before.insert(who);
  }
  const std::set<std::string> labs = labs_of_worksheet(stored);
  bool applies = given;
  for (Submission& file : stored.submissions) {
    const People participants = file.counts_for_mark() && !file.kept ? participants_of(file, stored.roster) : People{};
    if (participants.empty()) continue;
    const Identity& who = file.senders.front().identity;
    const bool is_read_now = file.last_run == run && (given || !seen_before.contains(who));
    const bool awaits_time = given && (!file.stamp.time || has_stale_time(file, stored)) &&
                             file.last_run == newest[who] && (file.stray || labs.contains(file.lab));
    if (is_read_now || awaits_time) lend_time(file, participants, stored);
    applies = applies || is_read_now;
  }
  if (!applies) return;
  for (const std::string& lab : labs) add_extensions(stored, stored.roster, lab);
}

bool is_worksheet_of(const Roster& worksheet, const Stored& stored, const std::string& lab) {
  return std::any_of(stored.submissions.begin(), stored.submissions.end(), [&](const Submission& file) {
    return file.lab == lab && !file.stray && !participants_of(file, worksheet).empty();
  });
}

bool add_extensions(Stored& stored, const Roster& worksheet, const std::string& lab) {
  bool changed = false;
  for (const Person& person : worksheet.people()) {
    if (!person.extension) continue;
    const auto known = std::find_if(stored.extensions.begin(), stored.extensions.end(),
                                    [&](const auto& each) { return each.lab == lab && each.person.key == person.key; });
    if (known == stored.extensions.end()) {
      stored.extensions.push_back({{person.key, person.identity}, lab, *person.extension});
    } else if (known->deadline.minutes < person.extension->minutes) {
      known->deadline = *person.extension;
    } else {
      continue;
    }
    changed = true;
  }
  return changed;
}

}  // namespace warplab
