// What a student may have done with a file, on their own machine or by the course server.
#pragma once
#include <array>
#include <optional>
#include <string>

#include "grader/student/outcome.h"
#include "grader/timing/side_by_side.h"

namespace warplab {

struct Task {
  enum class Kind { submit, bench, sweep };

  Kind kind;
  Source source;
  std::optional<Source> rival{};  // known to be right, and timed in the same rounds
  std::optional<std::string> shapes{};
  std::optional<std::string> sizes{};
};

inline constexpr std::array task_names{"submit", "bench", "sweep"};

inline std::string name_of(Task::Kind kind) { return task_names.at(static_cast<std::size_t>(kind)); }

// Runs nothing. Throws InputError if the lab cannot be swept so.
void require_possible(const Task& task, const Lab& lab);

// A rejected hand-in has its right cases counted, if the course gives points for them.
TaskOutcome outcome_of(const Task& task, const Lab& lab, const TimingContext& context);

// The same, as the `outcome` of docs/server-api.md.
JsonValue carry_out(const Task& task, const Lab& lab, const TimingContext& context);

}  // namespace warplab
