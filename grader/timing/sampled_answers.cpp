#include "grader/timing/sampled_answers.h"

#include <algorithm>

#include "grader/base/clock.h"
#include "grader/base/cores.h"
#include "grader/base/parallel.h"
#include "grader/check/comparison.h"
#include "grader/timing/positions.h"

namespace warplab {

// A matrix product's take milliseconds on one core, which is longer than a fast file's call.
std::vector<SampledAnswers> AnswerSampler::sample(const Contents& contents, Key key) {
  std::vector<SampledAnswers> outputs;
  for (const int index : contents.call().indices_where(&Buffer::has_oracle))
    outputs.push_back({index, timed_positions(contents.call().buffer(index).extent, subkey(key, index))});
  constexpr double us_for_a_thread = 300;  // starting one takes a fraction of that
  const int spare_cores = std::max(1, static_cast<int>(allowed_cores().size()) - 4);  // the others busy-wait
  const int threads = std::clamp(static_cast<int>(oracle_us_ / us_for_a_thread), 1, std::min(spare_cores, 8));
  for_each_parallel(threads, threads, [&](std::size_t first) {
    const Clock::time_point start = Clock::now();
    for (SampledAnswers& output : outputs) {
      const Contents judged = contents.about(output.output_index);
      const Comparison comparison(problem_, judged);
      for (std::size_t at = first; at < output.positions.size(); at += threads)
        output.expected[at] = comparison.expected_at(output.positions[at]);
    }
    if (first == 0) oracle_us_ = threads * microseconds_since(start);
  });
  return outputs;
}

}  // namespace warplab
