// Whether a CUDA Toolkit, a driver and a card suit each other.
#pragma once
#include <string>
#include <vector>

#include "grader/base/stop_token.h"
#include "grader/config/installation.h"
#include "grader/model/machine.h"

namespace warplab {

struct Toolkit {
  int version = 0;                // 13000 for 13.0; 0 when there is none
  std::vector<int> capabilities;  // those that its nvcc compiles for, lowest first
};

struct Fit {
  std::string architecture;
  std::optional<Obstacle> obstacle{};  // absent when they suit each other
};

Toolkit probe_toolkit(const Installation& installation, StopToken stop);
std::string cuda_version_text(int version);

// Names the toolkits that support the card and that its driver can run, if any do.
std::optional<std::string> suitable_toolkit(const Gpu& gpu);
Fit fit_toolkit(const Toolkit& toolkit, const Gpu& gpu);

}  // namespace warplab
