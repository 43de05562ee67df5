#include "grader/intake/submissions.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"
#include "grader/intake/names.h"
#include "grader/kit/labs.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

// All that one name in the download has sent.
struct Sender {
  Identity identity;
  std::vector<Upload> uploads{};
  Roster::Match match{};
};

struct Group {
  Student student;
  std::vector<Upload> uploads{};
  std::optional<Moment> submitted{};
  std::vector<std::string> lookalikes{};  // keys of those who may be this student
};

Wanted wanted_of(const std::vector<Lab>& known, const std::vector<Lab>& labs, const Lab* only) {
  Wanted wanted{known, {}, only == nullptr ? nullptr : &find_lab(known, only->name)};
  for (const Lab& lab : labs) {
    if (only == nullptr || only == &lab) wanted.graded.push_back(&lab);
  }
  if (wanted.graded.size() == 1) wanted.only = &find_lab(known, wanted.graded[0]->name);
  return wanted;
}

// Gradescope's students need not have an id.
std::string own_key(const Identity& who) {
  return !who.id.empty() ? who.id : !who.email.empty() ? who.email : who.name;
}

std::vector<Sender> senders_of(const std::vector<Upload>& uploads, const Roster& roster) {
  std::map<std::pair<std::string, std::string>, Sender> by_key;
  for (const Upload& upload : uploads) {
    const Identity& who = upload.sender;
    if (who == Identity{}) continue;
    by_key.try_emplace({who.system, folded(own_key(who))}, Sender{who}).first->second.uploads.push_back(upload);
  }
  std::vector<Sender> senders;
  for (auto& entry : by_key) {
    senders.push_back(std::move(entry.second));
    senders.back().match = roster.find(senders.back().identity);
  }
  return senders;
}

// Without a roster. Moodle's and Brightspace's numbers mean nothing to a reader, so they only tell namesakes apart.
std::string key_for(const Identity& who, const std::map<std::string, int>& bearers) {
  if (who.system != "moodle" && who.system != "brightspace") return own_key(who);
  return bearers.at(folded(who.name)) > 1 ? fmt::format("{} ({})", who.name, who.id) : who.name;
}

std::map<std::string, Group> groups_of(const std::vector<Sender>& senders, const Roster& roster,
                                       std::vector<std::string>& notes) {
  std::map<std::string, Group> groups;
  for (const Person& person : roster.people()) {
    const std::string& name = person.identity.name;
    groups[folded(person.key)] = {{person.key, name.empty() ? person.key : name, person.identity}};
  }
  std::map<std::string, int> bearers;
  std::map<std::pair<std::size_t, std::string>, int> claims;  // two accounts of one system are two people
  for (const Sender& sender : senders) {
    ++bearers[folded(sender.identity.name)];
    if (sender.match.sure() && !sender.identity.system.empty())
      ++claims[{*sender.match.people.begin(), sender.identity.system}];
  }
  const auto group_of = [&](std::size_t person) -> Group& { return groups[folded(roster.people()[person].key)]; };
  for (const auto& [who, uploads, match] : senders) {
    Group* group = nullptr;
    if (match.sure() && !(match.by_name && claims[{*match.people.begin(), who.system}] > 1)) {
      const Person& person = roster.people()[*match.people.begin()];
      group = &group_of(*match.people.begin());
      if (!who.system.empty())
        group->student.sender = {who.system, who.id, who.name, who.email.empty() ? person.identity.email : who.email};
      if (who.system == "moodle" && who.id == person.identity.id) group->submitted = person.submitted;
    } else {
      std::string key = key_for(who, bearers);
      while (!roster.people().empty() && groups.contains(folded(key))) key += "?";
      group = &groups.try_emplace(folded(key), Group{{key, who.name.empty() ? key : who.name, who}}).first->second;
      std::vector<std::string> keys;
      for (const std::size_t person : match.people) {
        keys.push_back(roster.people()[person].key);
        group_of(person).lookalikes.push_back(folded(key));
      }
      if (!roster.people().empty()) {
        notes.push_back(fmt::format("{} {}, and was graded under that name; an alias in the roster would settle it",
                                    key, keys.empty() ? "is not on the roster" : "could be " + join(keys, " or ")));
      }
    }
    group->uploads.insert(group->uploads.end(), uploads.begin(), uploads.end());
  }
  return groups;
}

// The headers beside loose files, and those in folders that hold nobody's work.
std::vector<Upload> shared_headers(const std::vector<Upload>& uploads) {
  std::set<Identity> workers;
  for (const Upload& upload : uploads) {
    if (is_source(upload.name) && !upload.sender.name.empty()) workers.insert(upload.sender);
  }
  std::vector<Upload> shared;
  for (const Upload& upload : uploads) {
    if (!is_header(upload.name) || !upload.sender.system.empty() || workers.contains(upload.sender)) continue;
    shared.push_back({upload.item, {}, upload.sender.name / upload.name});
  }
  return shared;
}

void list_strays(const std::vector<Upload>& uploads, std::vector<Unused>& unused) {
  for (const Upload& upload : uploads) {
    if (upload.sender != Identity{}) continue;
    const Item& item = *upload.item;
    unused.push_back({item.path, !item.refusal.empty()  ? item.refusal
                                 : is_source(item.path) ? "its name gives no student"
                                 : is_header(item.path) ? "it is a header that any loose file may include"
                                                        : "it is not a .cu, .cpp or .zip file"});
  }
}

std::size_t largest_text(const std::vector<Lab>& labs) { return labs.front().limits.source_kib * kibibyte; }

}  // namespace

Submissions find_submissions(const fs::path& path, const std::vector<Lab>& labs, const Lab* only, const Roster& roster,
                             const fs::path& results) {
  const std::vector<Lab> known = load_labs();
  const Wanted wanted = wanted_of(known, labs, only);
  const Download download = open_download(path, results, largest_text(labs));
  const std::vector<Upload> uploads = uploads_in(download, known);
  const std::vector<Upload> shared = shared_headers(uploads);
  Submissions found;
  list_strays(uploads, found.unused);
  std::map<std::string, Group> groups = groups_of(senders_of(uploads, roster), roster, found.notes);
  for (auto& [key, group] : groups) {
    const Choice choice = choose_handins(group.uploads, shared, wanted);
    group.student.handins = choice.handins;
    for (const Unused& file : choice.unused) found.unused.push_back({file.file, file.reason, group.student.key});
    for (auto& [lab, handin] : group.student.handins) {
      if (group.submitted) handin.stamp.time = group.submitted;
    }
  }
  for (auto& [key, group] : groups) {
    for (const std::string& other : group.lookalikes) {
      const Student& lookalike = groups[other].student;
      for (const auto& [lab, handin] : lookalike.handins) {
        group.student.handins.try_emplace(
            lab, Handin{.doubt = "a file handed in as " + lookalike.key + " could be this student's",
                        .of_any_lab = handin.of_any_lab});
      }
    }
    found.students.push_back(group.student);
  }
  return found;
}

Choice find_handins(const fs::path& folder, const std::vector<Lab>& labs) {
  const std::vector<Lab> known = load_labs();
  const Download download = open_download(folder, "", largest_text(labs));
  std::vector<Upload> uploads;
  uploads.reserve(download.items.size());
  for (const Item& item : download.items) uploads.push_back({&item, {}, item.path});
  return choose_handins(uploads, {}, wanted_of(known, labs, nullptr));
}

}  // namespace warplab
