#include "grader/course/groups.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "grader/course/lms/system.h"
#include "grader/course/worksheet.h"

namespace warplab {
namespace {

constexpr std::size_t most_files_of_a_group = 3;  // in one download, from as many members

void bind_group(Submission& file, const std::set<std::size_t>& members, const Roster& roster) {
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
std::set<std::size_t> group_of(const Submission& file, const Roster& roster) {
  const Identity& who = file.senders.front().identity;
  if (std::set<std::size_t> members = group_named_by(who, roster); !members.empty()) return members;
  const Roster::Match match = roster.find(who);
  if (!match.sure() || roster.is_worksheet()) return {};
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
                     [&](const Lab& lab) { return lab.name == name && lab.settings.individual; });
}

bool has_groups(const Roster& roster) {
  return std::any_of(roster.people().begin(), roster.people().end(),
                     [](const Person& person) { return !person.group.empty(); });
}

bool lists(const Roster& roster, const std::string& key, const Identity& who) {
  return !roster.find_key(key).empty() || roster.find(who, key).sure();
}

// True if the file is from students whom the roster does not list, and the run has not read it.
bool is_of_another_section(const Submission& file, const Roster& roster, std::int64_t run) {
  return file.last_run != run && std::all_of(file.owners().begin(), file.owners().end(), [&](const Sender& owner) {
           return owner.link && !lists(roster, owner.link->key, owner.link->identity);
         });
}

bool share_most_people(const Roster& one, const Roster& other) {
  const auto shared = std::count_if(one.people().begin(), one.people().end(),
                                    [&](const Person& person) { return lists(other, person.key, person.identity); });
  return 2 * shared > std::min(std::ssize(one.people()), std::ssize(other.people()));
}

// Who has sent files for a lab in its own assignments, of the section that the stored roster lists.
struct Turnout {
  int senders = 0;
  int read = 0;                // those of them whom the run has read a file of
  std::int64_t opened_in = 0;  // the run that first brought the most of them
  bool of_other_sections = false;

  // True if the run read the lab's own download, and not a few late files.
  bool is_mostly_read() const { return 2 * read > senders; }
};

Turnout turnout_of(const Stored& stored, const std::string& lab, std::int64_t run) {
  Turnout turnout;
  std::map<std::string, std::int64_t> first_runs;
  std::set<std::string> read;
  for (const Submission& file : stored.submissions) {
    if (file.lab != lab || file.stray || file.receipt || file.senders.empty() || !file.counts_for_mark()) continue;
    if (is_of_another_section(file, stored.roster, run)) {
      turnout.of_other_sections = true;
      continue;
    }
    const std::string sender = alias_for(file.senders.front().identity);
    first_runs.try_emplace(sender, file.first_run);
    if (file.last_run == run) read.insert(sender);
  }
  turnout.senders = static_cast<int>(first_runs.size());
  turnout.read = static_cast<int>(read.size());
  std::map<std::int64_t, int> newcomers;
  for (const auto& [sender, first_run] : first_runs) ++newcomers[first_run];
  int most = 0;
  for (const auto& [first_run, count] : newcomers) {
    if (count > most) std::tie(turnout.opened_in, most) = std::pair(first_run, count);
  }
  return turnout;
}

// Which of the lab's rosters is for the same students as the stored one. Null if that is a further section's.
Roster* groups_of_section(StoredLab& lab, const Roster& roster, const Turnout& turnout, std::int64_t run) {
  for (Roster& groups : lab.groups) {
    if (!groups.empty() && share_most_people(groups, roster)) return &groups;
  }
  const bool is_new_section = turnout.of_other_sections && (turnout.senders == 0 || turnout.opened_in == run);
  const auto ungrouped = std::find_if(lab.groups.begin(), lab.groups.end(), std::mem_fn(&Roster::empty));
  if (lab.groups.empty() || is_new_section) return nullptr;
  return ungrouped == lab.groups.end() ? &lab.groups.back() : &*ungrouped;
}

struct LabGroups {
  std::optional<Roster> roster{};  // whose groups hold for the files of the stored roster's section
  bool is_new = false;             // so those files must be bound afresh
};

std::map<std::string, LabGroups> choose_groups(Stored& stored, std::int64_t run, bool given) {
  std::int64_t newest = 0;
  for (const Submission& file : stored.submissions) newest = std::max(newest, file.last_run);
  std::map<std::string, Turnout> turnouts;
  int most_read = 0;
  for (const auto& [name, lab] : stored.labs)
    most_read = std::max(most_read, (turnouts[name] = turnout_of(stored, name, newest)).read);
  const auto is_main = [&](const Turnout& each) { return each.is_mostly_read() && 2 * each.read > most_read; };
  // A download may also hold most students' files for an earlier lab, and its roster is not that lab's.
  std::int64_t latest_opening = 0;
  for (const auto& [name, turnout] : turnouts)
    latest_opening = std::max(latest_opening, is_main(turnout) ? turnout.opened_in : 0);
  const bool grouped = has_groups(stored.roster);
  const bool given_alone = given && newest != run;
  const std::set<std::string> of_worksheet = given_alone ? labs_of_worksheet(stored) : std::set<std::string>{};
  std::map<std::string, LabGroups> chosen;
  for (auto& [name, lab] : stored.labs) {
    const Turnout& turnout = turnouts[name];
    const bool is_newest = turnout.is_mostly_read() && turnout.opened_in >= latest_opening;
    const bool is_its_own = given && is_newest && (!given_alone || (lab.groups_assumed && of_worksheet.contains(name)));
    Roster* groups = groups_of_section(lab, stored.roster, turnout, newest);
    const bool is_first = groups == nullptr && !stored.roster.empty() && (is_newest || (given && lab.groups.empty()));
    // The lab had only a few early files, and got the groups of the week that they came in.
    const bool opens_now = groups != nullptr && lab.groups_assumed && is_newest && turnout.opened_in == run;
    if (is_first || opens_now || (is_its_own && grouped)) {
      if (groups == nullptr) groups = &lab.groups.emplace_back();
      *groups = grouped ? stored.roster : Roster();
      lab.groups_assumed = !given || !is_newest || !is_main(turnout);
      chosen[name].is_new = !is_first || is_its_own;
    }
    if (groups != nullptr) chosen[name].roster = *groups;
    if (given && is_newest && !lab.kept)
      lab.groups_in_doubt =
          given_alone && grouped && !stored.roster.is_worksheet() && groups != nullptr && groups->empty();
  }
  return chosen;
}

// A late file may come from another section than the stored roster's.
void bind_in_any_section(Submission& file, const Roster& likeliest, const StoredLab& lab, const Roster& stored) {
  const Identity& who = file.senders.front().identity;
  bind_group(file, group_of(file, likeliest), likeliest);
  if (!file.members.empty() || likeliest.find(who).sure() || stored.find(who).sure()) return;
  for (const Roster& groups : lab.groups) {
    if (file.members.empty()) bind_group(file, group_of(file, groups), groups);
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

void bind_groups(Stored& stored, const Course& course, std::int64_t run, bool given) {
  std::map<std::string, LabGroups> chosen = choose_groups(stored, run, given);
  // A file that is for no lab goes with the others of its download.
  std::map<std::int64_t, std::string> lab_of_run;
  for (const Submission& file : stored.submissions) {
    if (file.names_lab && !file.stray) lab_of_run.try_emplace(file.last_run, file.lab);
  }
  for (Submission& file : stored.submissions) {
    if (file.senders.size() != 1 || file.stray || file.kept || file.receipt) continue;
    const auto lab = stored.labs.find(file.lab.empty() ? lab_of_run[file.last_run] : file.lab);
    if (lab == stored.labs.end()) continue;
    const auto& [groups, is_new] = chosen[lab->first];
    const bool afresh = is_new && !is_of_another_section(file, stored.roster, run);
    if (is_individual(lab->first, course) || afresh) {
      file.members.clear();
      file.group.clear();
    }
    if (is_individual(lab->first, course) || !file.members.empty()) continue;
    if (groups && (file.last_run == run || afresh)) bind_in_any_section(file, *groups, lab->second, stored.roster);
    if (given && awaits_its_group(file) && (file.first_run != run || !groups))
      bind_group(file, group_of(file, stored.roster), stored.roster);
  }
  refuse_sections(stored, run);
}

}  // namespace warplab
