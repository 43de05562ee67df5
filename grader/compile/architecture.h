// Which GPU a CUDA file is compiled for: this machine's if it can be used, else the class's, else a default.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "grader/machine/testbed.h"

namespace warplab {

struct Architecture {
  std::string name;                     // such as sm_86
  std::optional<std::string> caveat{};  // for the user, if it is only the nearest that the compiler knows
};

Architecture nvcc_architecture(const Testbed& testbed, const std::optional<std::string>& of_class);
Architecture clang_architecture(const Testbed& testbed, const std::optional<std::string>& of_class, int clang_version);

// nvcc's.
std::vector<std::string> architecture_flags(const std::string& architecture);

}  // namespace warplab
