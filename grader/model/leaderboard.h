// A graded class.
#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "grader/model/identity.h"
#include "grader/model/machine.h"
#include "grader/model/result.h"
#include "grader/model/source.h"

namespace warplab {

struct Score {
  double points = 0;  // with `for_speed` and `by_hand`
  double bonus = 0;
  double late_penalty = 0;
  bool bonus_pending = false;  // accepted, but not yet timed
  int days_late = 0;
  std::optional<double> override{};
  std::string override_reason{};
  double for_speed = 0;
  double by_hand = 0;

  double total() const { return override.value_or(points + bonus - late_penalty); }
};

// Students who handed in together. They have one place on the leaderboard.
struct Group {
  std::string key;  // differs from that of every student and other group
  std::string name;
  std::string pseudonym{};
};

// One student in one lab.
struct Entry {
  std::string student;
  std::string name;
  Result result;
  std::optional<int> rank{};
  std::optional<Score> score{};  // nothing is no mark, which is not a zero
  Identity sender{};
  std::string pseudonym{};                 // empty unless the course uses them
  std::shared_ptr<const Source> source{};  // null if there is none
  std::optional<Group> group{};
  int days_late = 0;
  bool is_starter = false;  // the file is the lab's starter, unchanged
  int attempts = 0;
  std::string advice{};  // why there is no mark, and what the instructor can do; it may name other students
  std::optional<std::int64_t> receipt{};  // of the attempt that counts, if the course server took it
  bool provisional = false;               // the final timing may still change its rank, so it has no bonus yet
};

struct Standings {
  std::string lab;
  std::string title;
  std::optional<Timing> reference{};
  std::optional<Timing> ceiling{};
  std::vector<Entry> entries{};
  bool of_the_class = true;  // otherwise only a few students' zipped kits held it, and the others owe nothing
  bool provisional = false;  // some entry is
};

// A file among the submissions that was not graded.
struct Unused {
  std::string file;
  std::string reason;
  std::vector<std::string> students{};  // whose it is
  bool harmless = false;                // no mark can hang on it
  bool recent = false;                  // it is in the download that was read last
};

// A student's weighted sum over the class's labs.
struct Total {
  std::string student;
  std::string name;
  std::optional<double> score;  // nothing while one of the labs has no mark
};

struct Leaderboard {
  std::string title;
  Machine machine;
  std::vector<Standings> labs{};
  std::vector<Unused> unused{};
  std::vector<std::string> notes{};  // what the instructor should look at
  std::vector<Total> totals{};
  double full_total = 0;
};

}  // namespace warplab
