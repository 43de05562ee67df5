// The elements of a timed call's outputs that are checked, and their right values.
#pragma once
#include <array>
#include <vector>

#include "common/problem.h"
#include "grader/protocol/protocol.h"

namespace warplab {

struct SampledAnswers {
  int output_index = 0;
  Positions positions{};
  std::array<Expected, samples_per_call> expected{};
};

class AnswerSampler {
 public:
  explicit AnswerSampler(const Problem& problem) : problem_(problem) {}

  // One for each output that has an oracle. The key picks the positions.
  std::vector<SampledAnswers> sample(const Contents& contents, Key key);

 private:
  const Problem& problem_;
  double oracle_us_ = 0;  // what the last call's expected values would have taken on one core
};

}  // namespace warplab
