// Right solutions, with a change made to them.
#pragma once
#include <string>

#include "common/text.h"
#include "tests/support/user.h"

// The file, with `before` put ahead of it and `statement` as the first line of the function whose head ends so.
inline std::string edited(const std::string& file, const std::string& head_end, const std::string& before,
                          const std::string& statement) {
  std::string text = kit_file("solutions/" + file);
  return before + "\n" + text.insert(text.rfind(head_end) + head_end.size(), "\n" + statement);
}

inline std::string scalar_conv(const std::string& statement = "", const std::string& before = "") {
  return edited("conv_scalar/nested_loops.cpp", "Filter filter) {", before, statement);
}

inline std::string cuda_sum(const std::string& statement = "", const std::string& before = "") {
  return edited("vector_add/thread_per_element.cu", "int n) {", before, statement);
}

// The text of the line that a finding blames.
inline std::string blamed(const Json& finding) {
  return finding.is_null() || finding["places"].empty() ? "" : finding["places"][0]["text"].get<std::string>();
}
