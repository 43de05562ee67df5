#include "grader/course/roster_facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "grader/course/lms/system.h"

namespace warplab {
namespace {

using People = std::set<std::size_t>;

constexpr std::size_t most_files_of_a_group = 3;  // in one download, from as many members

bool is_worksheet(const Roster& roster) { return !roster.empty() && roster.people().front().is_participant(); }

// The members of the group that the file came under the name of. Some versions of Moodle add a member's name to it.
People group_named_by(const Identity& who, const Roster& roster) {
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

// The rows of the worksheet that tell of this file.
People participants_of(const Submission& file, const Roster& worksheet) {
  if (file.system() != "moodle" || !is_worksheet(worksheet)) return {};
  const Identity& who = file.senders.front().identity;
  if (People members = group_named_by(who, worksheet); !members.empty()) return members;
  const Roster::Match match = worksheet.find({who.system, who.id, who.name});
  const bool numbered = match.sure() && worksheet.people()[*match.people.begin()].identity.id == who.id;
  return numbered ? match.people : People{};
}

void bind_group(Submission& file, const People& members, const Roster& roster) {
  if (members.empty()) return;
  std::vector<Sender> senders;
  for (const std::size_t index : members) {
    const Person& person = roster.people()[index];
    senders.push_back({person.identity, Link{person.key, person.identity}});
    file.group = person.group;
  }
  file.members = senders;
}

// The worksheet's column also lists groups that only share a classroom, so there the file must bear the group's name.
People group_of(const Submission& file, const Roster& roster) {
  const Identity& who = file.senders.front().identity;
  if (People members = group_named_by(who, roster); !members.empty()) return members;
  const Roster::Match match = roster.find(who);
  if (!match.sure() || is_worksheet(roster)) return {};
  return roster.members_of(roster.people()[*match.people.begin()].group);
}

// A later roster's groups must not share out what was handed in alone before them.
bool awaits_its_group(const Submission& file) {
  const Sender& sender = file.senders.front();
  if (!file.members.empty()) return false;
  return !sender.link ||
         (sender.identity.system == "canvas" && may_be_canvas_group(sender.identity.name, sender.link->identity.name));
}

bool is_individual(const std::string& name, const Course& course) {
  return std::any_of(course.labs.begin(), course.labs.end(),
                     [&](const Lab& lab) { return lab.name == name && lab.individual; });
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

// The labs of the newest download that has the worksheet's numbers. Another assignment may have had the same ones.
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

bool has_groups(const Roster& roster) {
  return std::any_of(roster.people().begin(), roster.people().end(),
                     [](const Person& person) { return !person.group.empty(); });
}

// True if the run read the lab's own download, and not a few late files.
bool brings_most_of(const Stored& stored, const std::string& lab, std::int64_t run) {
  std::map<std::string, bool> is_read;
  for (const Submission& file : stored.submissions) {
    if (file.lab != lab || file.stray || file.senders.empty() || !file.counts_for_mark()) continue;
    is_read[alias_for(file.senders.front().identity)] |= file.last_run == run;
  }
  return 2 * std::count_if(is_read.begin(), is_read.end(), [](const auto& sender) { return sender.second; }) >
         std::ssize(is_read);
}

// Groups change from week to week, and a late file belongs to those of its own lab. So each lab keeps the roster that
// its download was graded with. Returns the labs whose files must be bound afresh.
std::set<std::string> choose_groups(Stored& stored, std::int64_t run, bool given) {
  std::int64_t newest = 0;
  for (const Submission& file : stored.submissions) newest = std::max(newest, file.last_run);
  const bool grouped = has_groups(stored.roster);
  const bool given_alone = given && newest != run;
  const std::set<std::string> of_worksheet = given_alone ? labs_of_worksheet(stored) : std::set<std::string>{};
  std::set<std::string> regrouped;
  for (auto& [name, lab] : stored.labs) {
    const bool is_newest = brings_most_of(stored, name, newest);
    const bool is_its_own = given && is_newest && (!given_alone || (lab.groups_assumed && of_worksheet.contains(name)));
    const bool is_first = !lab.groups && !stored.roster.empty() && (given || is_newest);
    if (is_first || (is_its_own && grouped)) {
      if (!is_first || is_its_own) regrouped.insert(name);
      lab.groups = grouped ? stored.roster : Roster();
      lab.groups_assumed = !given;
    }
    if (given && is_newest && !lab.kept)
      lab.groups_in_doubt = given_alone && grouped && !is_worksheet(stored.roster) && lab.groups && lab.groups->empty();
  }
  return regrouped;
}

// A group that was bound by mistake is undone by `individual`, or by grading its download again with another roster.
void bind_groups(Stored& stored, const Course& course, std::int64_t run, bool given) {
  const std::set<std::string> regrouped = choose_groups(stored, run, given);
  // A file that is for no lab goes with the others of its download.
  std::map<std::int64_t, std::string> lab_of_run;
  for (const Submission& file : stored.submissions) {
    if (file.names_lab && !file.stray) lab_of_run.try_emplace(file.last_run, file.lab);
  }
  for (Submission& file : stored.submissions) {
    if (file.senders.size() != 1 || file.stray || file.kept) continue;
    const auto lab = stored.labs.find(file.lab.empty() ? lab_of_run[file.last_run] : file.lab);
    if (lab == stored.labs.end()) continue;
    const std::optional<Roster>& groups = lab->second.groups;
    if (is_individual(lab->first, course) || regrouped.contains(lab->first)) {
      file.members.clear();
      file.group.clear();
    }
    if (is_individual(lab->first, course) || !file.members.empty()) continue;
    if (groups && (file.last_run == run || regrouped.contains(lab->first)))
      bind_group(file, group_of(file, *groups), *groups);
    if (given && awaits_its_group(file) && (file.first_run != run || !groups))
      bind_group(file, group_of(file, stored.roster), stored.roster);
  }
}

// A column named group may also hold the class's sections, whose members must not share their marks and sources.
void refuse_sections(const Stored& stored, std::int64_t run) {
  std::map<std::pair<std::string, std::string>, std::map<Identity, std::string>> texts;
  for (const Submission& file : stored.submissions) {
    if (file.last_run == run && file.form == Submission::Form::attempt && !file.members.empty())
      texts[{file.group, file.lab}][file.senders.front().identity] = file.sha256;
  }
  for (const auto& [group, by_sender] : texts) {
    std::set<std::string> different;
    for (const auto& [sender, text] : by_sender) different.insert(text);
    if (different.size() <= most_files_of_a_group) continue;
    throw InputError(
        fmt::format("{} members of the roster's group '{}' have each handed in another file for {}, so it does not "
                    "look like a team. "
                    "Rename the roster's column group, or set labs.{}.individual = true",
                    different.size(), group.first, group.second, group.second));
  }
}

}  // namespace

void apply_roster_facts(Stored& stored, const Course& course, std::int64_t run, bool given) {
  if (is_worksheet(stored.roster)) apply_worksheet(stored, run, given);
  bind_groups(stored, course, run, given);
  refuse_sections(stored, run);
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
