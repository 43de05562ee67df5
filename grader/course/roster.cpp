#include "grader/course/roster.h"

#include <algorithm>
#include <regex>

#include "common/text.h"
#include "grader/course/lms/system.h"
#include "grader/course/names.h"

namespace warplab {
namespace {

constexpr std::size_t most_name_words = 12;

std::string in_any_order(std::vector<std::string> name) {
  std::sort(name.begin(), name.end());
  return join(name, " ");
}

// Canvas runs the words of a group's name together.
std::string letters_of(const std::string& group) { return join(name_words(group), ""); }

}  // namespace

Roster::Roster(std::vector<Person> people) : people_(std::move(people)) {
  for (std::size_t index = 0; index < people_.size(); ++index) {
    const auto add = [&](Clue clue, const std::string& text) {
      if (!text.empty()) index_[{clue, text}].insert(index);
    };
    const Person& person = people_[index];
    const Identity& identity = person.identity;
    add(Clue::key, folded(person.key));
    if (!identity.id.empty()) add(Clue::own_id, identity.system + " " + folded(identity.id));
    if (folded(person.key) != folded(identity.name)) add(Clue::handle, folded(person.key));
    add(Clue::handle, folded(identity.email));
    for (const std::string& login : person.logins) add(Clue::handle, folded(login));
    for (const std::string& alias : person.aliases) {
      add(Clue::handle, folded(alias));
      add(Clue::alias, folded(alias));
    }
    add(Clue::group, letters_of(person.group));
    add(Clue::name, in_any_order(name_words(identity.name)));
    add(Clue::word, folded(identity.email.substr(0, identity.email.find('@'))));
    std::vector<std::string> bare = name_words(identity.name, false);
    add(Clue::bare_name, in_any_order(bare));
    // Canvas and many students run the parts together, starting with any.
    for (std::size_t turn = 0; turn < std::min(bare.size(), most_name_words); ++turn) {
      add(Clue::word, bare.front());
      add(Clue::bare_name, join(bare, ""));
      std::rotate(bare.begin(), bare.begin() + 1, bare.end());
    }
  }
}

std::set<std::size_t> Roster::with(Clue clue, const std::string& text) const {
  const auto found = index_.find({clue, text});
  return found == index_.end() ? std::set<std::size_t>{} : found->second;
}

std::set<std::size_t> Roster::with_name(const std::string& name) const {
  std::set<std::size_t> exact = with(Clue::name, in_any_order(name_words(name)));
  if (!exact.empty()) return exact;
  std::vector<std::string> bare = name_words(name, false);
  std::set<std::size_t> found = with(Clue::bare_name, in_any_order(bare));
  // Without a roster, all that is known of a person may be the name that Canvas has run together.
  for (std::size_t turn = 0; found.empty() && turn < std::min(bare.size(), most_name_words); ++turn) {
    found = with(Clue::bare_name, join(bare, ""));
    std::rotate(bare.begin(), bare.begin() + 1, bare.end());
  }
  return found;
}

// A system's bare number could be anyone's alias by chance, so it counts only beside the right name.
std::set<std::size_t> Roster::with_alias_for(const Identity& who) const {
  if (who.id.empty()) return {};
  std::set<std::size_t> found = with(Clue::alias, folded(alias_for(who)));
  if (!found.empty()) return found;
  found = with(Clue::alias, folded(who.id));
  if (found.empty() || who.name == canvas_anonymous) return found;
  const std::set<std::size_t> named = with_name(who.name);
  std::erase_if(found, [&](std::size_t person) { return !named.contains(person); });
  return found;
}

// Moodle numbers participants anew for each assignment, and groups apart from them. So the name must agree too,
// unless it is hidden; the download then has the worksheet's word for a participant in its place.
std::optional<Roster::Match> Roster::find_participant(const Identity& who) const {
  const std::set<std::size_t> numbered = with(Clue::own_id, "moodle " + who.id);
  if (numbered.size() != 1) return std::nullopt;
  const Person& person = people_[*numbered.begin()];
  const std::set<std::size_t> named = with_name(who.name);
  const bool hidden = who.name.empty() || std::any_of(person.logins.begin(), person.logins.end(), [&](auto& login) {
                        return letters_of(login) == letters_of(who.name) + who.id;
                      });
  if (hidden || named.contains(*numbered.begin())) return Match{numbered, Basis::participant};
  if (person.identity.name.empty() && person.group.empty()) return Match{numbered, Basis::participant};
  if (!named.empty() || !with(Clue::alias, folded(who.name)).empty()) return std::nullopt;
  return Match{numbered, Basis::contradicted};
}

Roster::Match Roster::find_by_name(const Identity& who) const {
  const bool is_account = !who.system.empty() && who.name != who.id;
  for (const std::string& name : {who.name, without_date(who.name)}) {
    std::set<std::size_t> found = with(Clue::handle, folded(name));
    // Two accounts may have one name, and then an alias of that name settles nothing.
    if (!found.empty()) return {found, is_account ? Basis::name : Basis::id};
    found = with_name(name);
    if (!found.empty() || is_account) return {found, Basis::name};
  }
  const std::string name = without_date(who.name);
  std::set<std::size_t> found = with(Clue::word, folded(name));
  found.merge(with(Clue::word, join(name_words(name, false), " ")));
  // A checkout is named <assignment>-<user>.
  for (std::size_t dash = name.find('-'); found.empty() && dash != std::string::npos; dash = name.find('-', dash + 1))
    found = with(Clue::handle, folded(name.substr(dash + 1)));
  return {found, Basis::part_of_name};
}

Roster::Match Roster::find(const Identity& who, const std::string& key) const {
  if (empty()) return {};
  std::set<std::size_t> found = with_alias_for(who);
  if (found.empty() && who.system == "moodle") found = with(Clue::handle, folded(who.email));
  if (!found.empty()) return {found};
  if (const std::optional<Match> match = who.system == "moodle" ? find_participant(who) : std::nullopt) return *match;
  found = with(Clue::own_id, who.system + " " + folded(who.id));
  if ((!found.empty() && who.system != "moodle") || has_ids_of(who)) return {found};
  const bool internal_id = who.system == "moodle" || who.system == "brightspace";
  for (const std::string& handle : {key, internal_id ? "" : who.id, who.email}) {
    found = with(Clue::handle, folded(handle));
    if (!found.empty()) return {found, folded(handle) == folded(who.name) && internal_id ? Basis::name : Basis::id};
  }
  return find_by_name(who);
}

std::set<std::size_t> Roster::find_named(const std::string& text) const {
  const std::set<std::size_t> found = with(Clue::handle, folded(text));
  return found.empty() ? with_name(text) : found;
}

std::set<std::size_t> Roster::find_key(const std::string& key) const { return with(Clue::key, folded(key)); }

bool Roster::has_alias(const std::string& text) const { return !with(Clue::alias, folded(text)).empty(); }

std::set<std::size_t> Roster::members_of(const std::string& group) const {
  return with(Clue::group, letters_of(group));
}

bool Roster::has_ids_of(const Identity& who) const {
  return !empty() && people_[0].identity.system == who.system && !who.id.empty() && who.name != canvas_anonymous &&
         (who.system == "canvas" || who.system == "blackboard");
}

std::string alias_for(const Identity& who) {
  return who.id.empty() || who.id == who.name ? who.name : who.name + " (" + who.id + ")";
}

std::string without_date(const std::string& name) {
  static const std::regex date(
      R"([ _.-]*(20\d\d([_.-]?\d\d|[_.-]\d){2}|\d\d?[_.-]\d\d?[_.-]20\d\d)([ _T-]\d\d([_.-]?\d\d){1,2})?[ _.-]*)");
  if (!contains(name, "20")) return name;
  const std::string rest(trim(std::regex_replace(name, date, " ")));
  return rest.empty() ? name : rest;
}

}  // namespace warplab
