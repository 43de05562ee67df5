// One call of the student's function, judged.
#pragma once
#include <optional>
#include <string>

#include "common/contents.h"
#include "grader/check/answers.h"
#include "grader/check/runner_process.h"
#include "grader/model/lab.h"

namespace warplab {

// How much of the outputs has been compared.
struct Coverage {
  std::int64_t compared = 0;
  std::int64_t elements = 0;

  bool whole() const { return compared == elements; }
};

struct Trial {
  Findings faults;  // all that is not about the output's values
  std::optional<Finding> wrong;
  bool ended = false;  // the runner is gone
  Coverage coverage{};
  bool only_tail_wrong = false;  // nearly every element from the first wrong one on is wrong, and some come before it
};

struct Comparing {
  AnswerCache* cache = nullptr;  // for a large output, so that its answers are worked out only once
  std::size_t most_sampled = 0;
};

// Every output is compared whole, unless the emulator has left blocks out. Then a sample of what the others wrote is.
Trial run_trial(Runner& runner, const Lab& lab, const std::string& case_name, const Contents& contents, double seconds,
                const Comparing& comparing = {});

// Labs with device pointers may move only a little between host and device.
std::optional<Finding> excess_transfer(const Measurement& measurement);

}  // namespace warplab
