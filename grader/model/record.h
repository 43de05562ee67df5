#pragma once
#include <optional>
#include <string>

#include "grader/model/timing.h"

namespace warplab {

// One row of `warplab records`.
struct Record {
  std::string lab;
  std::string name;
  std::string role;  // step, reference, peer or ceiling
  std::optional<Timing> timing{};
  std::string absent{};  // why it has no timing
};

}  // namespace warplab
