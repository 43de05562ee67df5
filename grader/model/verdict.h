#pragma once
#include <array>
#include <string_view>

#include "grader/base/grader_error.h"

namespace warplab {

enum class Verdict {
  accepted,
  wrong_answer,
  compile_error,
  runtime_error,
  timeout,
  rule_violation,
  missing,
  not_run,
  grader_error
};

inline std::string_view name_of(Verdict verdict) {
  constexpr std::array names{"accepted",       "wrong_answer", "compile_error", "runtime_error", "timeout",
                             "rule_violation", "missing",      "not_run",       "grader_error"};
  return names.at(static_cast<std::size_t>(verdict));
}

// The other two say nothing about the file, so they never become a score.
inline bool is_decided(Verdict verdict) { return verdict != Verdict::not_run && verdict != Verdict::grader_error; }

}  // namespace warplab
