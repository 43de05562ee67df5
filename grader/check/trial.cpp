#include "grader/check/trial.h"

#include <fmt/format.h>

#include "grader/check/buffers.h"
#include "grader/check/comparison.h"

namespace warplab {
namespace {

constexpr std::size_t transfer_limit = 64 * kibibyte;

// `steps` makes the call and returns what it measured.
Trial attempt(Runner& runner, const std::string& case_name, const std::function<Measurement()>& steps) {
  Trial trial;
  try {
    const Measurement measurement = steps();
    trial.faults = runner.take_faults();
    if (const auto excess = excess_transfer(measurement)) trial.faults.push_back(*excess);
  } catch (const RunnerEnded& ended) {
    trial.faults = runner.take_faults();
    // A checked CUDA call that stops on a refused launch says nothing new.
    const Finding* const earlier = first_error(trial.faults);
    if (earlier == nullptr || earlier->kind != Kind::launch_failed) trial.faults.push_back(ended.finding);
    trial.ended = true;
  }
  for (Finding& fault : trial.faults) fault.case_name = case_name;
  return trial;
}

}  // namespace

Trial run_trial(Runner& runner, const Lab& lab, const std::string& case_name, const Contents& contents, double seconds,
                AnswerCache* cache) {
  Trial trial = attempt(runner, case_name, [&] {
    runner.lay_out(contents.call());
    fill_buffers(runner.arena(), contents);
    fill_guards(runner.arena(), contents);
    return runner.call(contents.call(), contents.key(), seconds);
  });
  if (trial.ended) return trial;
  if (const auto stray = find_stray_write(runner.arena(), contents)) {
    trial.faults.push_back(*stray);
    trial.faults.back().case_name = case_name;
  }
  const std::span<const std::byte> output = runner.arena().buffer(contents.call().output_index());
  Comparison comparison(*lab.problem, contents);
  if (cache == nullptr) {
    comparison.add_all(output);
  } else {
    comparison.add_all(output, *cache->answers_for(*lab.problem, contents, runner.stop_token()));
  }
  trial.wrong = comparison.finding();
  if (trial.wrong) trial.wrong->case_name = case_name;
  return trial;
}

Findings run_blind_trial(Runner& runner, const std::string& case_name, const Call& call, double seconds) {
  const auto steps = [&] {
    runner.lay_out(call);
    return runner.call(call, 0, seconds);
  };
  return attempt(runner, case_name, steps).faults;
}

std::optional<Finding> excess_transfer(const Measurement& measurement) {
  if (measurement.transferred_bytes <= transfer_limit) return std::nullopt;
  return Finding{Kind::forbidden_call,
                 fmt::format("one call copied {} bytes between host and device; the limit is {} KiB",
                             measurement.transferred_bytes, transfer_limit / kibibyte),
                 "the lab's pointers are device pointers already: hand them straight to your kernel."};
}

}  // namespace warplab
