// The rules that a lab may name: the kit's, and those that its lab.toml declares.
#pragma once
#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace warplab {

// grader/compile/rules.cpp checks these.
inline constexpr std::array<std::string_view, 3> cuda_rules{"no_shared_memory", "shared_memory", "frees_memory"};
inline constexpr std::array<std::string_view, 5> cpu_rules{"no_packed_arithmetic", "sse2_multiply", "nothing_past_sse2",
                                                           "avx2_multiply", "nothing_past_avx2"};

// docs/new-lab.md says how each list is matched.
struct DeclaredRule {
  std::string text;
  std::vector<std::string> forbidden_instructions{};
  std::vector<std::string> required_instructions{};  // any one of them
  std::vector<std::string> forbidden_functions{};
  std::vector<std::string> forbidden_headers{};
};

}  // namespace warplab
