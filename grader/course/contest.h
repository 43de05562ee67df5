// How far each lab's contest on the course server has come, and what the public may see of it.
#pragma once
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "grader/course/semester.h"
#include "grader/model/leaderboard.h"

namespace warplab {

struct Contest {
  enum class State { live, frozen, final };

  State state = State::live;
  std::optional<std::int64_t> frozen_at{};    // while it is frozen; in seconds since 1970, like the next
  std::optional<std::int64_t> next_change{};  // that time alone brings
  std::set<std::int64_t> finalists{};         // the submissions that are to be timed again now
  std::set<std::int64_t> queued{};            // receipts
};

inline constexpr std::array contest_state_names{"live", "frozen", "final"};

struct Contests {
  std::map<std::string, Contest> by_lab;
  Leaderboard live;
  Leaderboard shown;                  // without what came during a freeze
  std::vector<std::int64_t> outdone;  // submissions that neither of the two needs
};

Contests contests_of(const Installation& installation, const Semester& semester);

}  // namespace warplab
