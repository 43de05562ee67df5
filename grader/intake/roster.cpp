#include "grader/intake/roster.h"

#include <algorithm>

#include "common/text.h"
#include "grader/intake/names.h"

namespace warplab {
namespace {

constexpr std::size_t most_name_words = 12;

std::string in_any_order(std::vector<std::string> name) {
  std::sort(name.begin(), name.end());
  return join(name, " ");
}

}  // namespace

Roster::Roster(std::vector<Person> people) : people_(std::move(people)) {
  for (std::size_t index = 0; index < people_.size(); ++index) {
    const auto add = [&](Clue clue, const std::string& text) {
      if (!text.empty()) index_[{clue, text}].insert(index);
    };
    const Person& person = people_[index];
    const Identity& identity = person.identity;
    if (!identity.id.empty()) add(Clue::own_id, identity.system + " " + folded(identity.id));
    if (folded(person.key) != folded(identity.name)) add(Clue::handle, folded(person.key));
    add(Clue::handle, folded(identity.email));
    for (const std::string& alias : person.aliases) add(Clue::handle, folded(alias));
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
  const std::set<std::size_t> exact = with(Clue::name, in_any_order(name_words(name)));
  return exact.empty() ? with(Clue::bare_name, in_any_order(name_words(name, false))) : exact;
}

Roster::Match Roster::find(const Identity& who, const std::string& key) const {
  std::set<std::size_t> found = with(Clue::own_id, who.system + " " + folded(who.id));
  const bool same_system = !people_.empty() && !who.id.empty() && people_[0].identity.system == who.system;
  if (same_system && (who.system == "canvas" || who.system == "blackboard")) return {found};
  // Moodle numbers its participants anew for each assignment, so the name must agree too, unless it is hidden.
  if (found.size() == 1 && who.system == "moodle" && name_words(who.name).size() > 1 &&
      !with_name(who.name).contains(*found.begin()) && !people_[*found.begin()].identity.name.empty()) {
    const std::set<std::size_t> named = with_name(who.name);
    return {named.empty() ? found : named, true, named.empty()};
  }
  if (!found.empty()) return {found};
  const bool internal_id = who.system == "moodle" || who.system == "brightspace";
  for (const std::string& handle : {key, internal_id ? "" : who.id, who.email}) {
    found = with(Clue::handle, folded(handle));
    if (!found.empty()) return {found};
  }
  found = with(Clue::handle, folded(who.name));
  if (found.empty()) found = with_name(who.name);
  if (!found.empty() || !(who.system.empty() || who.name == who.id)) return {found, true};
  found = with(Clue::word, folded(who.name));
  found.merge(with(Clue::word, join(name_words(who.name, false), " ")));
  // A checkout is named <assignment>-<user>.
  for (std::size_t dash = who.name.find('-'); found.empty() && dash != std::string::npos;
       dash = who.name.find('-', dash + 1)) {
    found = with(Clue::handle, folded(who.name.substr(dash + 1)));
  }
  return {found, true};
}

}  // namespace warplab
