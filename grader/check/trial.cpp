#include "grader/check/trial.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/check/buffers.h"
#include "grader/check/comparison.h"

namespace warplab {
namespace {

constexpr std::size_t transfer_limit = 64 * kibibyte;

// Notes in the trial what goes wrong, and returns how much of the call has run.
emulator::Outcome make_call(Trial& trial, Runner& runner, const Contents& contents, std::optional<BlankOutputs>& blank,
                            double seconds) try {
  runner.lay_out(contents.call());
  const auto keys = runner.may_sample() ? std::optional(garbage_keys_of(contents)) : std::nullopt;
  if (keys) blank.emplace(runner.arena(), contents.call(), *keys).mark_all_blank();
  runner.set_blank_outputs(keys);
  fill_buffers(runner.arena(), contents, keys.value_or(GarbageKeys{}));
  fill_guards(runner.arena(), contents);
  const Measurement measurement = runner.call(contents.call(), contents.key(), seconds);
  trial.faults = runner.take_faults();
  if (const auto excess = excess_transfer(measurement)) trial.faults.push_back(*excess);
  return runner.emulated() ? measurement.outcome : emulator::Outcome::whole;
} catch (const RunnerEnded& ended) {
  trial.faults = runner.take_faults();
  // A checked CUDA call that stops on a refused launch says nothing new.
  const Finding* const earlier = first_error(trial.faults);
  if (earlier == nullptr || earlier->kind != Kind::launch_failed) trial.faults.push_back(ended.finding);
  trial.ended = true;
  return emulator::Outcome::unreliable;
}

// `known` has the same contents, but may be quicker to read.
void compare_output(Trial& trial, Runner& runner, const Problem& problem, const Contents& contents,
                    const Contents& known, AnswerCache* cache) {
  const std::span<const std::byte> output = runner.arena().buffer(contents.call().output_index());
  const Mismatches mismatches =
      cache == nullptr ? mismatches_in(problem, known, output, runner.stop_token())
                       : cache->answers_for(problem, contents, runner.stop_token())->mismatches_in(contents, output);
  Comparison comparison(problem, known);
  comparison.add_all(output, mismatches);
  trial.wrong = comparison.finding();
  const Extent& extent = contents.call().output().extent;
  const std::int64_t before = mismatches.first / extent.pitch * extent.columns + mismatches.first % extent.pitch;
  trial.only_tail_wrong = before > 0 && 10 * mismatches.count >= 9 * (extent.rows * extent.columns - before);
}

void compare_whole(Trial& trial, Runner& runner, const Problem& problem, const Contents& contents, AnswerCache* cache) {
  const Call& call = contents.call();
  // To draw the inputs again element by element would take longer than the emulator has. So where they are still in
  // the arena they are read there, while the runner is kept from changing them.
  const bool in_place = cache == nullptr && runner.emulated() && runner.arena().bytes().size() >= 2 * mebibyte;
  if (in_place) runner.stop();
  const std::optional<Finding> stray = find_stray_write(runner.arena(), contents);
  if (stray) trial.faults.push_back(*stray);
  Contents known = contents;
  for (int index = 0; in_place && !stray && index < call.buffer_count(); ++index) {
    if (call.buffer(index).kind == BufferKind::input) known.borrow(index, runner.arena().buffer(index).data());
  }
  for (const int index : call.indices_where(&Buffer::has_oracle)) {
    if (!trial.wrong) compare_output(trial, runner, problem, contents.about(index), known.about(index), cache);
  }
  if (!trial.wrong) trial.wrong = verify_outputs(problem, known, runner.arena());
  trial.coverage.compared = trial.coverage.elements;
}

// An element of a buffer that is also an input may have been changed only halfway, so those are left out.
void compare_sample(Trial& trial, Runner& runner, const Problem& problem, const Contents& contents,
                    const BlankOutputs& blank, std::size_t most) {
  for (const int index : contents.call().indices_where(&Buffer::has_oracle)) {
    const Contents judged = contents.about(index);
    const Buffer& buffer = judged.call().output();
    if (trial.wrong || buffer.is_input()) continue;
    const std::vector<std::int64_t> positions = sample_of_written(runner.arena(), judged, blank, most);
    const std::byte* const output = runner.arena().buffer(index).data();
    Comparison comparison(problem, judged);
    for (const std::int64_t position : positions) comparison.add(position, exact_value(buffer.type, output, position));
    trial.wrong = comparison.finding();
    trial.coverage.compared += std::ssize(positions);
  }
}

}  // namespace

Trial run_trial(Runner& runner, const Lab& lab, const std::string& case_name, const Contents& contents, double seconds,
                const Comparing& comparing) {
  Trial trial;
  for (const int index : contents.call().indices_where(&Buffer::is_output))
    trial.coverage.elements += contents.call().buffer(index).extent.rows * contents.call().buffer(index).extent.columns;
  emulator::Outcome outcome{};
  std::optional<BlankOutputs> blank;
  try {
    outcome = make_call(trial, runner, contents, blank, seconds);
  } catch (CannotRun& obstacle) {
    obstacle.finding.case_name = case_name;
    throw;
  }
  if (outcome == emulator::Outcome::whole) {
    if (blank) blank->fill_all();
    compare_whole(trial, runner, *lab.problem, contents, comparing.cache);
  } else if (!trial.ended) {
    if (blank && outcome == emulator::Outcome::sampled)
      compare_sample(trial, runner, *lab.problem, contents, *blank, comparing.most_sampled);
    // The emulator itself reports each write out of place, and warns of one to an input.
    const auto suspicious = [](const Finding& fault) { return fault.kind == Kind::input_modified; };
    if (std::any_of(trial.faults.begin(), trial.faults.end(), suspicious)) {
      if (blank) blank->fill_all();
      if (const auto stray = find_stray_write(runner.arena(), contents)) trial.faults.push_back(*stray);
    }
  }
  for (Finding& fault : trial.faults) fault.case_name = case_name;
  if (trial.wrong) trial.wrong->case_name = case_name;
  return trial;
}

std::optional<Finding> excess_transfer(const Measurement& measurement) {
  if (measurement.transferred_bytes <= transfer_limit) return std::nullopt;
  return Finding{Kind::forbidden_call,
                 fmt::format("one call copied {} bytes between host and device; the limit is {} KiB",
                             measurement.transferred_bytes, transfer_limit / kibibyte),
                 "the lab's pointers are device pointers already: hand them straight to your kernel."};
}

}  // namespace warplab
