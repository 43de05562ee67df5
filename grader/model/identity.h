#pragma once
#include <compare>
#include <string>

namespace warplab {

// A person, as a course system or a file's name gives them. Any part may be empty.
struct Identity {
  std::string system{};  // canvas, moodle, blackboard, brightspace or gradescope
  std::string id{};      // in that system
  std::string name{};
  std::string email{};

  auto operator<=>(const Identity&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads this
};

}  // namespace warplab
