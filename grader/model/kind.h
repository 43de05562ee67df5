// The kinds of finding, and the verdict that each leads to.
#pragma once
#include <array>
#include <cstdint>
#include <string_view>

#include "grader/model/verdict.h"

namespace warplab {

enum class Kind : std::uint32_t {
  wrong_value,
  unwritten_output,
  input_modified,
  out_of_bounds,
  misaligned,
  race,
  divergent_barrier,
  uninitialized_read,
  host_pointer,
  launch_failed,
  cuda_error,
  undefined_behavior,
  out_of_memory,
  memory_leak,
  crash,
  timeout,
  forbidden_call,
  forbidden_instruction,
  missing_technique,
  unsupported,
  compile_error
};

struct KindInfo {
  std::string_view name;
  Verdict verdict;
};

inline constexpr std::array<KindInfo, 21> kinds{{{"wrong_value", Verdict::wrong_answer},
                                                 {"unwritten_output", Verdict::wrong_answer},
                                                 {"input_modified", Verdict::wrong_answer},
                                                 {"out_of_bounds", Verdict::runtime_error},
                                                 {"misaligned", Verdict::runtime_error},
                                                 {"race", Verdict::runtime_error},
                                                 {"divergent_barrier", Verdict::runtime_error},
                                                 {"uninitialized_read", Verdict::runtime_error},
                                                 {"host_pointer", Verdict::runtime_error},
                                                 {"launch_failed", Verdict::runtime_error},
                                                 {"cuda_error", Verdict::runtime_error},
                                                 {"undefined_behavior", Verdict::runtime_error},
                                                 {"out_of_memory", Verdict::runtime_error},
                                                 {"memory_leak", Verdict::runtime_error},
                                                 {"crash", Verdict::runtime_error},
                                                 {"timeout", Verdict::timeout},
                                                 {"forbidden_call", Verdict::rule_violation},
                                                 {"forbidden_instruction", Verdict::rule_violation},
                                                 {"missing_technique", Verdict::rule_violation},
                                                 {"unsupported", Verdict::not_run},
                                                 {"compile_error", Verdict::compile_error}}};
static_assert(kinds.size() == static_cast<std::size_t>(Kind::compile_error) + 1);

inline std::string_view name_of(Kind kind) { return kinds.at(static_cast<std::size_t>(kind)).name; }
inline Verdict verdict_for(Kind kind) { return kinds.at(static_cast<std::size_t>(kind)).verdict; }

// True for findings that need not be this file's fault: a crowded machine can cause them, and so can another student's
// endless kernel or huge allocation.
inline bool may_come_from_interference(Kind kind) {
  return kind == Kind::timeout || kind == Kind::out_of_memory || kind == Kind::cuda_error;
}

}  // namespace warplab
