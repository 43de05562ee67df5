// A results folder whose files are never compiled or timed: each says in its last line what its result is.
#pragma once
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/course/arrival.h"
#include "grader/course/semester.h"
#include "tests/support/archive.h"
#include "tests/support/user.h"

using ByStudent = std::map<std::string, std::string>;

// A file for vector_add. The script's words may be `wrong`, `race`, `broken` or `unsupported`; `x2` makes it take
// twice the reference's time, and `3/4` gets so many cases right. With none of them, it is right but not timed.
std::string sum(const std::string& script, const std::string& before = "");

struct Given {
  std::optional<std::string> course{};  // the files' texts
  std::optional<std::string> roster{};
  std::optional<std::string> marks{};
  std::optional<std::string> lab{};
  std::optional<std::string> received{};
  warplab::Encoding encoding{};
  bool zipped = true;
  bool killed = false;  // once the download is stored
};

class ScriptedClass {
 public:
  // Without files, only what is given changes.
  void grade(const std::vector<Zipped>& files, const Given& given = {});

  warplab::Semester semester() const;
  warplab::Leaderboard leaderboard() const;
  // By student: the script of the file that counts, or else `missing` or `doubt`.
  ByStudent chosen(const std::string& lab = "vector_add") const;
  // By student: the score, or `none`.
  ByStudent scores(const std::string& lab = "vector_add") const;
  warplab::Entry entry(const std::string& student, const std::string& lab = "vector_add") const;
  // Why the file with that in its path was not graded.
  std::string reason_for(const std::string& part) const;
  std::string notes() const;

  User user;  // the results are in `out`
};
