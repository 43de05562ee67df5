// A file's times over block shapes and sizes.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "grader/model/finding.h"
#include "grader/model/timing.h"

namespace warplab {

inline constexpr const char* own_shape = "own";  // whatever the file launches with by itself

struct SweepPlan {
  std::vector<std::string> shapes{own_shape};
  std::vector<int> sizes{};  // each stands for every dimension of the lab's size; none means the ranked size
};

struct SweepPoint {
  // At a large size the emulator runs only some blocks.
  enum class Compared { all, a_sample, nothing };

  std::string shape;
  std::optional<Finding> fault{};
  std::optional<Estimate> us{};  // absent after a fault, and in the emulator
  Compared compared = Compared::all;
};

struct SweepSize {
  std::string cases;
  std::vector<SweepPoint> points{};
  std::optional<double> cpu_us{};
  std::string why_no_cpu{};
};

struct Sweep {
  std::string lab;
  std::optional<std::string> device;  // absent for the emulator, which times nothing
  std::string cpu;
  std::vector<SweepSize> sizes{};
};

}  // namespace warplab
