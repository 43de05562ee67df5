#pragma once
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grader/model/machine.h"
#include "grader/model/timing.h"

namespace warplab {

enum class Role { step, reference, record, peer, ceiling };

inline constexpr std::array<std::string_view, 5> role_names{"step", "reference", "record", "peer", "ceiling"};

inline std::string name_of(Role role) { return std::string(role_names.at(static_cast<std::size_t>(role))); }

// One row of `warplab records`.
struct Record {
  std::string lab;
  std::string name;
  Role role = Role::step;
  bool tensor_cores = false;  // in the file's own kernels
  std::optional<Timing> timing{};
  std::optional<std::string> absent{};  // why it has no timing
};

// What a lab's fastest solution should reach: so many times the speed of its peer, or of its ceiling.
struct Target {
  Role against = Role::peer;
  double speed = 0;
  bool without_tensor_cores = false;
};

struct Achievement {
  std::string lab;
  Target target;
  std::string solution{};
  std::string yardstick{};
  std::optional<double> speed{};  // absent unless both were timed
};

struct RecordRun {
  Machine machine;
  std::vector<Record> records{};  // a lab's lie together, slowest first
  std::vector<Achievement> achievements{};
};

}  // namespace warplab
