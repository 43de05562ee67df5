// What `explain` has found out about a file.
#pragma once
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grader/model/finding.h"

namespace warplab {

enum class Traffic { global_load, global_store, global_atomic, shared_load, shared_store, shared_atomic, branch };

inline constexpr std::array<std::string_view, 7> traffic_names{
    "global_load", "global_store", "global_atomic", "shared_load", "shared_store", "shared_atomic", "branch"};

// The requests of one kind that the warps make on one line.
struct LineTraffic {
  Place place;
  Traffic kind = Traffic::global_load;
  std::uint64_t requests = 0;
  std::uint64_t cost = 0;  // sectors of 32 bytes, wavefronts, or divergent branches
  std::uint64_t ideal = 0;
  std::uint64_t bytes = 0;  // that the threads asked for

  bool global() const { return kind <= Traffic::global_atomic; }
  bool shared() const { return !global() && !branch(); }
  bool atomic() const { return kind == Traffic::global_atomic || kind == Traffic::shared_atomic; }
  bool branch() const { return kind == Traffic::branch; }
};

// The PTX that one line has become, in one kernel.
struct LineCode {
  struct Instruction {
    std::string text;
    std::uint64_t executions = 0;  // by a warp
  };

  std::string kernel;
  Place place;
  std::vector<Instruction> instructions{};
};

struct KernelResources {
  std::string name;
  int threads = 0;
  int registers = 0;
  int shared_bytes = 0;
  int spilled_bytes = 0;
  int stack_bytes = 0;
  std::optional<double> occupancy{};
};

struct KernelProfile {
  std::string cases;
  std::vector<LineTraffic> lines{};
  std::uint64_t least_bytes = 0;
  double operations = 0;
  std::optional<std::string> architecture{};  // absent without the toolkit
  std::vector<KernelResources> kernels{};
  std::vector<LineCode> code{};

  double sector_bytes() const {
    double bytes = 0;
    for (const LineTraffic& line : lines) bytes += line.global() ? 32 * static_cast<double>(line.cost) : 0;
    return bytes;
  }
};

// Rates are in 10^9 a second, and intensities in operations a byte.
struct Roofline {
  std::string device;
  double peak_operations = 0;
  double peak_bytes = 0;
  double uncached_intensity = 0;  // if every sector that a warp asks for came from memory
  double cached_intensity = 0;    // if every byte came once
  std::optional<double> measured_operations{};

  double ridge() const { return peak_operations / peak_bytes; }
  double roof_at(double intensity) const { return intensity < ridge() ? intensity * peak_bytes : peak_operations; }
};

// An innermost loop of the machine code.
struct Loop {
  Place place;
  int instructions = 0;
  int packed = 0;  // vector arithmetic
  int bits = 0;    // of the widest of that
};

struct CpuProfile {
  std::vector<Loop> loops;
  double gigahertz = 0;
};

}  // namespace warplab
