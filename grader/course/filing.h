// Decides whose each submission is.
#pragma once
#include <map>
#include <set>
#include <string>
#include <vector>

#include "grader/course/stored.h"

namespace warplab {

struct Student {
  std::string key;
  std::string name;
  bool enrolled = false;  // owes a file for each of the class's labs, which a stranger or one who has left does not
  std::vector<Identity> identities{};  // the roster's, and then those that their files came under
  std::set<std::int64_t> runs{};       // that read a file of theirs
};

// Who else a submission may belong to. None of them gets a 0 while it stands.
struct Doubt {
  std::set<std::string> students{};
  bool anyone = false;
  std::string cause{};   // a sentence, for the instructor
  std::string remedy{};  // what settles it
};

struct Filing {
  std::map<std::string, Student> students;  // by key
  std::map<std::int64_t, Doubt> doubts;     // by submission
};

// Gives each sender a student's key and, where the roster has them, a link. A pseudonym follows a key that changes.
Filing file_submissions(Stored& stored);

// Finds students as the instructor names them: by key, address, name, or a name that their files came under.
class Directory {
 public:
  Directory() = default;
  explicit Directory(const std::map<std::string, Student>& students);

  // Returns keys. With `loosely`, one word of a name will do.
  std::set<std::string> find(const std::string& text, bool loosely = false) const;

 private:
  Roster people_;
  std::map<std::string, std::string> keys_;  // by their folded form
};

}  // namespace warplab
