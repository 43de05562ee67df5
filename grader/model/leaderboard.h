// A graded class.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "grader/model/machine.h"
#include "grader/model/result.h"

namespace warplab {

struct Score {
  double points = 0;
  double bonus = 0;
  double late_penalty = 0;
  bool bonus_pending = false;  // accepted, but not yet timed

  double total() const { return points + bonus - late_penalty; }
};

struct Entry {
  std::string student;
  std::string name;
  Result result;
  std::optional<int> rank{};
  std::optional<Score> score{};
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
};

struct Leaderboard {
  std::string title;
  Machine machine;
  std::vector<Standings> labs{};
  std::vector<Unused> unused{};
};

}  // namespace warplab
