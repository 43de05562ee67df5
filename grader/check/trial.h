// One call of the student's function, judged.
#pragma once
#include <optional>
#include <string>

#include "common/contents.h"
#include "grader/check/answers.h"
#include "grader/check/runner_process.h"
#include "grader/model/lab.h"

namespace warplab {

struct Trial {
  Findings faults;  // all that is not about the output's values
  std::optional<Finding> wrong;
  bool ended = false;  // the runner is gone
};

// The whole output is compared. For a large one, give a cache, so that its answers are worked out only once.
Trial run_trial(Runner& runner, const Lab& lab, const std::string& case_name, const Contents& contents, double seconds,
                AnswerCache* cache = nullptr);

// Neither fills the buffers nor looks at them.
Findings run_blind_trial(Runner& runner, const std::string& case_name, const Call& call, double seconds);

// Labs with device pointers may move only a little between host and device.
std::optional<Finding> excess_transfer(const Measurement& measurement);

}  // namespace warplab
