#include "grader/course/filing.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/course/lms/system.h"
#include "grader/course/names.h"

namespace warplab {
namespace {

using Basis = Roster::Basis;

// Gradescope's students need not have an id.
std::string account_of(const Identity& who) {
  return !who.id.empty() ? who.id : !who.email.empty() ? who.email : who.name;
}

// These systems' numbers mean nothing to a reader, and may change from one assignment to the next.
bool has_passing_id(const Identity& who) { return who.system == "moodle" || who.system == "brightspace"; }

// Two accounts that stand for one name are two people if they meet: in one download, or in one lab.
class Accounts {
 public:
  void add(const std::string& name, const Identity& who, const Submission& submission) {
    if (submission.withdrawal != 0) return;
    const std::string account = who.system.empty() ? folded(without_date(who.name)) : account_of(who);
    for (const std::string& scope : scopes_of(who, submission)) {
      std::set<std::string>& met = accounts_[{name, who.system, scope}];
      met.insert(account);
      if (met.size() > 1) shared_.insert({name, who.system});
    }
  }

  bool is_shared(const std::string& name, const Identity& who) const { return shared_.contains({name, who.system}); }

 private:
  static std::vector<std::string> scopes_of(const Identity& who, const Submission& submission) {
    const std::string first = std::to_string(submission.first_run);
    const std::string last = std::to_string(submission.last_run);
    if (who.system.empty()) return {first + submission.lab, last + submission.lab};
    if (!has_passing_id(who)) return {""};
    if (submission.lab.empty() || submission.stray || submission.bundled) return {first, last};
    return {first, last, submission.lab};
  }

  std::map<std::tuple<std::string, std::string, std::string>, std::set<std::string>> accounts_;
  std::set<std::pair<std::string, std::string>> shared_;
};

bool is_keyed_by_name(const Link& link) { return folded(link.key) == folded(link.identity.name); }

// Without a roster, those whom an earlier one has named stand in for it. Format 1 kept no roster, but it shows that it
// had one by the students who are missing under an id. A folder that it filed under a bare name was then a stranger's.
Roster roster_of_links(const std::vector<Submission>& submissions) {
  const bool had_roster = std::any_of(submissions.begin(), submissions.end(), [](const Submission& file) {
    if (!file.kept || file.form != Submission::Form::nothing) return false;
    const std::optional<Link>& link = file.senders.front().link;
    return link && !is_keyed_by_name(*link);
  });
  std::map<std::string, Person> people;
  for (const Submission& submission : submissions) {
    for (const Sender& sender : submission.owners()) {
      if (sender.link && !(had_roster && is_keyed_by_name(*sender.link)))
        people.try_emplace(sender.link->key, Person{sender.link->key, sender.link->identity});
    }
  }
  std::vector<Person> list;
  list.reserve(people.size());
  for (const auto& [key, person] : people) list.push_back(person);
  return Roster(list);
}

struct Case {
  const Submission* submission;
  Sender* sender;
  Roster::Match match;
  Roster::Match by_link{};
};

class Filer {
 public:
  explicit Filer(Stored& stored)
      : stored_(stored),
        has_roster_(!stored.roster.empty()),
        roster_(has_roster_ ? stored.roster : roster_of_links(stored.submissions)) {}

  Filing file() {
    for (const Person& person : roster_.people()) {
      Student& student = student_for(person.key, person.identity.name);
      student.enrolled = true;
      student.identities = {person.identity};
    }
    gather_cases();
    // Without a roster, a mailed file may be from someone whom a course system's download has named.
    std::vector<Case*> mailed;
    for (Case& each : cases_) {
      if (file_by_roster(each)) continue;
      if (!has_roster_ && each.sender->identity.system.empty()) {
        mailed.push_back(&each);
      } else {
        file_as_stranger(each);
      }
    }
    const Directory accounts(mailed.empty() ? std::map<std::string, Student>{} : filing_.students);
    for (Case* each : mailed) file_mailed(*each, accounts);
    doubt_namesakes_across_assignments();
    doubt_canvas_groups();
    carry_pseudonyms();
    return filing_;
  }

 private:
  void gather_cases() {
    for (Submission& submission : stored_.submissions) {
      if (submission.senders.empty() && submission.counts_for_mark()) {
        filing_.doubts[submission.id] = {{},
                                         true,
                                         fmt::format("{} is in no student's name", submission.file),
                                         "put it in a folder named after the student and grade it, or withdraw it"};
      }
      for (Sender& sender : submission.owners()) {
        const Identity& who = sender.identity;
        Case& each = cases_.emplace_back(Case{&submission, &sender, roster_.find(who)});
        if (each.match.sure()) claims_.add(key_of(each.match), who, submission);
        names_.add(folded(who.name), who, submission);
        if (!sender.link) continue;
        each.by_link = roster_.find(sender.link->identity, sender.link->key);
        if (!has_roster_) each.by_link = {roster_.find_key(sender.link->key)};
        if (each.by_link.sure()) earlier_keys_[key_of(each.by_link)].insert(sender.link->key);
      }
    }
  }

  const Person& person_of(const Roster::Match& match) const { return roster_.people()[*match.people.begin()]; }
  const std::string& key_of(const Roster::Match& match) const { return person_of(match).key; }

  std::set<std::string> keys_of(const Roster::Match& match) const {
    std::set<std::string> keys;
    for (const std::size_t person : match.people) keys.insert(roster_.people()[person].key);
    return keys;
  }

  // A name settles nothing if another account has it too.
  bool is_contested(const Case& each) const {
    const Identity& who = each.sender->identity;
    const bool weak = each.match.basis == Basis::part_of_name || (each.match.by_name() && !who.system.empty());
    return each.match.sure() && weak && claims_.is_shared(key_of(each.match), who);
  }

  // An id or an alias comes first, since that is how the instructor corrects a match. Then comes the link.
  bool file_by_roster(Case& each) {
    const Roster::Match& match = each.match;
    std::optional<Link>& link = each.sender->link;
    if (link && link->by_name && is_contested(each)) link.reset();
    const bool by_number = match.basis == Basis::participant && (!link || link->by_name);
    const bool by_id = match.basis == Basis::id && (has_roster_ || !link);
    if (match.sure() && (by_id || by_number || (!link && !is_contested(each)))) {
      if (has_roster_) link = {key_of(match), person_of(match).identity, match.by_name()};
      put(each, student_for(key_of(match), ""));
      return true;
    }
    if (!link) return false;
    const Roster::Match& now = each.by_link;
    if (link->by_name && match.people.size() > 1) doubt(each, keys_of(match), false);
    const auto departed = stored_.departed.find(link->key);
    const bool has_departed = departed != stored_.departed.end();
    // Moodle's number may have passed to a namesake, so only a key, an address or an alias is more than a name.
    const bool only_by_name = now.basis != Basis::id;
    if (now.sure() && !(only_by_name && has_departed) && !(now.by_name() && earlier_keys_[key_of(now)].size() > 1)) {
      link = {key_of(now), person_of(now).identity, link->by_name};
      put(each, student_for(link->key, ""));
      return true;
    }
    // The student has left the roster, or the folder had none when it linked them.
    const bool never_listed = is_keyed_by_name(*link);
    put(each, stranger_for(link->key, link->identity.name));
    std::set<std::string> possible = keys_of(now);
    std::erase_if(possible, [&](const std::string& key) { return has_departed && departed->second.contains(key); });
    if (never_listed || !possible.empty()) doubt(each, possible, possible.empty());
    return true;
  }

  void file_as_stranger(Case& each) {
    const Identity& who = each.sender->identity;
    const bool has_namesake = names_.is_shared(folded(who.name), who);
    const std::string key = !has_passing_id(who) ? account_of(who) : has_namesake ? alias_for(who) : who.name;
    Student& student =
        stranger_for(key.empty() ? who.id : key, who.name == canvas_anonymous ? alias_for(who) : who.name);
    put(each, student);
    const bool is_surely_another = who.system == "canvas" && roster_.has_ids_of(who);
    if (has_roster_ || !each.match.people.empty()) {
      doubt(
          each, keys_of(each.match),
          has_roster_ && !is_surely_another && (each.match.people.empty() || each.match.basis == Basis::contradicted));
    } else if (each.submission->form != Submission::Form::harmless) {
      student.enrolled = true;
    }
  }

  void file_mailed(Case& each, const Directory& accounts) {
    const std::string& name = each.sender->identity.name;
    const std::set<std::string> whole = accounts.find(without_date(name));
    if (whole.size() == 1) return put(each, filing_.students.at(*whole.begin()));
    const std::set<std::string> possible = accounts.find(name, true);
    if (possible.empty()) return file_as_stranger(each);
    put(each, stranger_for(name, name));
    doubt(each, possible, false);
  }

  // Without a roster, nothing tells which of two John Smiths of one assignment is which in the next.
  void doubt_namesakes_across_assignments() {
    std::map<std::string, std::set<std::string>> by_name;
    for (const Case& each : cases_) {
      const Identity& who = each.sender->identity;
      if (!has_roster_ && has_passing_id(who)) by_name[folded(who.name)].insert(each.sender->student);
    }
    for (const Case& each : cases_) {
      const auto namesakes = by_name.find(folded(each.sender->identity.name));
      if (namesakes == by_name.end()) continue;
      std::set<std::string> others = namesakes->second;
      std::erase_if(others, [&](const std::string& key) {
        return key == each.sender->student || filing_.students.at(key).runs.contains(each.submission->last_run);
      });
      if (!others.empty()) doubt(each, others, false);
    }
  }

  void doubt_canvas_groups() {
    for (const Case& each : cases_) {
      const Identity& who = each.sender->identity;
      if (who.system != "canvas" || !each.submission->members.empty() || !each.submission->counts_for_mark()) continue;
      const Student& student = filing_.students.at(each.sender->student);
      const auto misfits = [&](const Identity& other) { return may_be_canvas_group(who.name, other.name); };
      const bool listed = each.sender->link.has_value();
      const bool misfit = listed ? misfits({.name = student.name})
                                 : std::any_of(student.identities.begin(), student.identities.end(), misfits);
      if (!misfit || roster_.has_alias(who.name) || filing_.doubts.contains(each.submission->id)) continue;
      filing_.doubts[each.submission->id] = {
          {},
          true,
          fmt::format("{} may be a group's, and Canvas names only one member", each.submission->file),
          fmt::format("give the roster a column named group, or the alias '{}' if that is {}", who.name, student.name)};
    }
  }

  void doubt(const Case& each, std::set<std::string> students, bool anyone) {
    const std::string& key = each.sender->student;
    if (!each.submission->counts_for_mark()) return;
    students.erase(key);
    const std::string alias = alias_for(each.sender->identity);
    filing_.doubts[each.submission->id] = {
        students, anyone,
        fmt::format(
            "{} {}", key,
            students.empty() ? "is not on the roster" : "could be " + join({students.begin(), students.end()}, " or ")),
        fmt::format("in the roster, give the right student the alias '{}'{}", alias,
                    students.empty() ? ", or add the student or the group to it; or withdraw the file" : "")};
  }

  Student& student_for(const std::string& key, const std::string& name) {
    const std::string& known = keys_.try_emplace(folded(key), key).first->second;
    return filing_.students.try_emplace(known, Student{known, name.empty() ? known : name}).first->second;
  }

  // A stranger must not take the key of someone on the roster.
  Student& stranger_for(std::string key, const std::string& name) {
    while (!roster_.find_key(key).empty()) key += "?";
    return student_for(key, name);
  }

  void put(const Case& each, Student& student) {
    Sender& sender = *each.sender;
    if (!sender.student.empty() && sender.student != student.key) renamed_.emplace_back(sender.student, student.key);
    sender.student = student.key;
    student.runs.insert({each.submission->first_run, each.submission->last_run});
    if (std::count(student.identities.begin(), student.identities.end(), sender.identity) == 0)
      student.identities.push_back(sender.identity);
  }

  void carry_pseudonyms() {
    for (const auto& [before, after] : renamed_) {
      if (filing_.students.contains(before) || stored_.pseudonyms.contains(after)) continue;
      auto pseudonym = stored_.pseudonyms.extract(before);
      if (pseudonym) stored_.pseudonyms[after] = pseudonym.mapped();
    }
  }

  Stored& stored_;
  bool has_roster_;
  Roster roster_;
  std::vector<Case> cases_;
  Accounts claims_;  // by the key of the person whom they match
  Accounts names_;
  std::map<std::string, std::set<std::string>> earlier_keys_;  // of the links that lead to each person
  std::map<std::string, std::string> keys_;                    // by their folded form
  std::vector<std::pair<std::string, std::string>> renamed_;
  Filing filing_;
};

}  // namespace

Filing file_submissions(Stored& stored) { return Filer(stored).file(); }

Directory::Directory(const std::map<std::string, Student>& students) {
  std::vector<Person> people;
  for (const auto& [key, student] : students) {
    Person& person = people.emplace_back(Person{key, {.name = student.name}});
    for (const Identity& identity : student.identities) {
      if (person.identity.email.empty()) person.identity.email = identity.email;
      person.logins.push_back(alias_for(identity));
      if (!has_passing_id(identity)) person.logins.push_back(identity.id);
    }
    // A name that two students have must stay a doubt, even if one of them has it as a folder's name.
    std::erase_if(person.logins,
                  [&](const std::string& login) { return folded(login) == folded(person.identity.name); });
    keys_[folded(key)] = key;
  }
  people_ = Roster(people);
}

std::set<std::string> Directory::find(const std::string& text, bool loosely) const {
  if (const auto key = keys_.find(folded(text)); key != keys_.end()) return {key->second};
  std::set<std::size_t> found = people_.find_named(text);
  if (found.empty() && loosely) found = people_.find({.name = text}).people;
  std::set<std::string> keys;
  for (const std::size_t person : found) keys.insert(people_.people()[person].key);
  return keys;
}

}  // namespace warplab
