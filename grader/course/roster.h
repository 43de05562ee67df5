// Finds which of a class's people is meant.
#pragma once
#include <map>
#include <set>
#include <string>
#include <vector>

#include "grader/course/stamp.h"
#include "grader/model/identity.h"

namespace warplab {

struct Person {
  std::string key;  // the student's, across labs and systems
  Identity identity;
  std::vector<std::string> logins{};   // the gradebook's other ids
  std::vector<std::string> aliases{};  // which the instructor has added
  std::string group{};
  Stamp submitted{};                  // this and the next are from Moodle's worksheet
  std::optional<Moment> extension{};  // the deadline that it sets
  std::size_t row = 0;                // in the sheet

  // True for a row of Moodle's worksheet, whose numbers, times and groups hold for one assignment.
  bool is_participant() const { return identity.system == "moodle" && !identity.id.empty(); }
};

class Roster {
 public:
  enum class Basis {
    id,            // or an alias, login or address
    participant,   // Moodle's number for one assignment
    name,          // in any order, with or without accents
    part_of_name,  // one word of it, or of the address
    contradicted   // Moodle's number fits, but the name does not
  };

  struct Match {
    std::set<std::size_t> people{};  // several if it cannot be told
    Basis basis = Basis::id;

    bool sure() const { return people.size() == 1 && basis != Basis::contradicted; }
    bool by_name() const { return basis == Basis::name || basis == Basis::part_of_name; }
  };

  explicit Roster(std::vector<Person> people = {});

  const std::vector<Person>& people() const { return people_; }
  bool empty() const { return people_.empty(); }
  bool is_worksheet() const { return !empty() && people_.front().is_participant(); }

  // By an alias, then by the system's id, then by any key, login or address, and then by the name.
  Match find(const Identity& who, const std::string& key = "") const;
  // For a student whom the instructor names. A mark hangs on it, so part of a name is not enough.
  std::set<std::size_t> find_named(const std::string& text) const;
  std::set<std::size_t> find_key(const std::string& key) const;
  std::set<std::size_t> members_of(const std::string& group) const;
  bool has_alias(const std::string& text) const;

  // True if the roster lists the ids of the sender's system, so that one who is not found is none of its people.
  bool has_ids_of(const Identity& who) const;

 private:
  enum class Clue { key, own_id, handle, alias, name, bare_name, word, group };

  std::set<std::size_t> with(Clue clue, const std::string& text) const;
  std::set<std::size_t> with_name(const std::string& name) const;
  std::set<std::size_t> with_alias_for(const Identity& who) const;
  std::optional<Match> find_participant(const Identity& who) const;
  Match find_by_name(const Identity& who) const;

  std::vector<Person> people_;
  std::map<std::pair<Clue, std::string>, std::set<std::size_t>> index_;
};

// The alias that tells an account from its namesakes: John Smith (11).
std::string alias_for(const Identity& who);

// The name of a folder or an archive, without a date that the student has put in it.
std::string without_date(const std::string& name);

}  // namespace warplab
