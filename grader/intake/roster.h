// Finds which of a class's people is meant.
#pragma once
#include <map>
#include <set>
#include <string>
#include <vector>

#include "grader/model/identity.h"
#include "grader/model/moment.h"

namespace warplab {

struct Person {
  std::string key;  // the student's, across labs and systems
  Identity identity;
  std::vector<std::string> aliases{};
  std::size_t row = 0;                // in the sheet
  std::optional<Moment> submitted{};  // by Moodle's worksheet
};

class Roster {
 public:
  struct Match {
    std::set<std::size_t> people{};  // several if it cannot be told
    bool by_name = false;
    bool contradicted = false;  // the id fits, but the name does not

    bool sure() const { return people.size() == 1 && !contradicted; }
  };

  explicit Roster(std::vector<Person> people = {});

  const std::vector<Person>& people() const { return people_; }

  // By the system's id, then by any key, alias or address, then by the name: whole, without accents, and one word of
  // it.
  Match find(const Identity& who, const std::string& key = "") const;

 private:
  enum class Clue { own_id, handle, name, bare_name, word };

  std::set<std::size_t> with(Clue clue, const std::string& text) const;
  std::set<std::size_t> with_name(const std::string& name) const;

  std::vector<Person> people_;
  std::map<std::pair<Clue, std::string>, std::set<std::size_t>> index_;
};

}  // namespace warplab
