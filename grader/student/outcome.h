// What has come of timing or sweeping a file, here or on the course server.
#pragma once
#include <optional>

#include "grader/model/result.h"
#include "grader/model/sweep.h"
#include "grader/report/json_values.h"

namespace warplab {

struct TaskOutcome {
  Result result;
  // For a right file that is slower than the course allows: its result before that rule, with its timing. A results
  // folder stores this one, since the rule may change.
  std::optional<Result> too_slow{};
  std::optional<Timing> reference{};
  std::optional<Timing> rival{};
  std::optional<Sweep> sweep{};
  bool ignores_shape = false;  // and so it was not swept

  const std::optional<Timing>& timing() const { return too_slow ? too_slow->timing : result.timing; }
};

// The `outcome` of docs/server-api.md, and back. The reader throws nlohmann::json::exception or InputError.
JsonValue json_of(const TaskOutcome& outcome);
TaskOutcome outcome_from(const JsonValue& json);

}  // namespace warplab
