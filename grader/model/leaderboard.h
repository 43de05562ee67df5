// A graded class.
#pragma once
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "grader/model/identity.h"
#include "grader/model/machine.h"
#include "grader/model/moment.h"
#include "grader/model/result.h"
#include "grader/model/source.h"

namespace warplab {

struct Score {
  double points = 0;
  double bonus = 0;
  double late_penalty = 0;
  bool bonus_pending = false;  // accepted, but not yet timed
  int days_late = 0;
  std::optional<double> override{};
  std::string override_reason{};

  double total() const { return override.value_or(points + bonus - late_penalty); }
};

struct Entry {
  std::string student;
  std::string name;
  Result result;
  std::optional<int> rank{};
  std::optional<Score> score{};
  Identity sender{};
  std::string pseudonym{};  // empty unless the course uses them
  Stamp stamp{};
  std::shared_ptr<const Source> source{};  // null if there is none
};

struct Standings {
  std::string lab;
  std::string title;
  std::optional<Timing> reference{};
  std::optional<Timing> ceiling{};
  std::vector<Entry> entries{};
};

// A file among the submissions that was not graded.
struct Unused {
  std::string file;
  std::string reason;
  std::string student{};  // whose it is, if anyone's
};

struct Leaderboard {
  std::string title;
  Machine machine;
  std::vector<Standings> labs{};
  std::vector<Unused> unused{};
  std::vector<std::string> notes{};  // what the instructor should look at
  bool pseudonyms = false;
};

}  // namespace warplab
