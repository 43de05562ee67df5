#include "grader/compile/architecture.h"

#include <fmt/format.h>

#include "common/text.h"

namespace warplab {
namespace {

std::string wanted_architecture(const Testbed& testbed, const std::optional<std::string>& of_class) {
  return testbed.machine.gpu_obstacle && of_class ? *of_class : testbed.machine.architecture;
}

int capability_of(const std::string& architecture) { return leading_number(between(architecture, "_", "\n")); }

// The newest of `known`, which is sorted, that is not newer than what is wanted; or else the oldest.
Architecture nearest_known(const std::string& wanted, const std::vector<std::string>& known,
                           const std::string& compiler) {
  std::string name = known.front();
  for (const std::string& candidate : known) {
    if (candidate == wanted) return {wanted};
    if (capability_of(candidate) <= capability_of(wanted) && !candidate.ends_with('a')) name = candidate;
  }
  return {name, fmt::format("{} cannot compile for {}, so it compiles for {}", compiler, wanted, name)};
}

}  // namespace

Architecture nvcc_architecture(const Testbed& testbed, const std::optional<std::string>& of_class) {
  const std::string wanted = wanted_architecture(testbed, of_class);
  const std::vector<std::string>& known = testbed.installation.gpu_codes;
  if (known.empty()) return {wanted};
  const Architecture nearest = nearest_known(wanted, known, "CUDA " + testbed.installation.toolkit_release);
  // nvcc's list leaves out the variants, such as sm_90a.
  return capability_of(nearest.name) == capability_of(wanted) ? Architecture{wanted} : nearest;
}

Architecture clang_architecture(const Testbed& testbed, const std::optional<std::string>& of_class, int clang_version) {
  std::string known = "sm_50 sm_52 sm_53 sm_60 sm_61 sm_62 sm_70 sm_72 sm_75 sm_80 sm_86";
  if (clang_version >= 16) known += " sm_87 sm_89 sm_90";
  if (clang_version >= 18) known += " sm_90a";
  return nearest_known(wanted_architecture(testbed, of_class), words(known), fmt::format("clang {}", clang_version));
}

// By itself, -arch=sm_90a would compile everything a second time, for plain sm_90.
std::vector<std::string> architecture_flags(const std::string& architecture) {
  if (!architecture.ends_with('a')) return {"-arch=" + architecture};
  return {"-arch=" + replace_all(architecture, "sm_", "compute_"), "-code=" + architecture};
}

}  // namespace warplab
