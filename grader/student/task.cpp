#include "grader/student/task.h"

#include <fmt/format.h>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/check/case_survey.h"
#include "grader/config/labs.h"
#include "grader/student/sweep.h"
#include "grader/timing/check_and_time.h"

namespace warplab {
namespace {

constexpr std::size_t most_items = 32;
constexpr int longest_side = 65535;

std::vector<std::string> items_of(const std::string& list, const char* option) {
  std::vector<std::string> items = words(replace_all(replace_all(lower_case(list), "×", "x"), ",", " "));
  if (items.empty() || items.size() > most_items)
    throw InputError(fmt::format("{} takes 1 to {} items, with commas between them", option, most_items));
  return items;
}

bool is_number_up_to(std::string_view text, int largest) {
  const int number = leading_number(text);
  return number >= 1 && number <= largest && std::to_string(number) == text;
}

std::vector<std::string> read_shapes(const std::string& list) {
  std::vector<std::string> shapes = items_of(list, "--shapes");
  for (const std::string& shape : shapes) {
    const std::vector<std::string_view> sides = split(shape, 'x');
    const auto is_side = [](std::string_view side) { return is_number_up_to(side, longest_side); };
    if (shape != own_shape &&
        (sides.size() > 3 || shape.ends_with('x') || !std::all_of(sides.begin(), sides.end(), is_side)))
      throw InputError(fmt::format("'{}' is no block shape; write one such as 256, 32x8 or {}", shape, own_shape));
  }
  return shapes;
}

std::vector<int> read_sizes(const std::string& list) {
  std::vector<int> sizes;
  for (const std::string& size : items_of(list, "--sizes")) {
    if (!is_number_up_to(size, largest_size))
      throw InputError(fmt::format("'{}' is no size; write one whole number, from 1 to {}", size, largest_size));
    sizes.push_back(leading_number(size));
  }
  return sizes;
}

Lab with_sweep_plan(Lab lab, const Task& task) {
  if (!lab.ranked) throw InputError(lab.name + " is not timed");
  if (task.shapes && !lab.cuda()) throw InputError(lab.name + " runs on the CPU, so it has no block shape");
  if (task.shapes) lab.sweep.shapes = read_shapes(*task.shapes);
  if (task.sizes) lab.sweep.sizes = read_sizes(*task.sizes);
  return lab;
}

TaskOutcome check_and_sweep(const Lab& lab, const Source& source, const TimingContext& context) {
  const std::vector<Lab> sized = at_swept_sizes(lab);
  const Evaluation evaluation = evaluate(lab, source, context.testbed, context.seed);
  TaskOutcome outcome{evaluation.result};
  if (outcome.result.verdict != Verdict::accepted) return outcome;
  const Program program = evaluation.program ? *evaluation.program : evaluation.emulated.value();
  outcome.ignores_shape = lab.sweep.shapes != SweepPlan{}.shapes && ignores_shape(lab, program, context.seed);
  if (!outcome.ignores_shape) outcome.sweep = sweep(sized, program, context.testbed, context.seed, context.progress);
  return outcome;
}

// Where the count fails, the result stays without one, and the attempt has no mark until `grade` has counted.
void count_right_cases(Result& result, const Lab& lab, const Source& source, const TimingContext& context) try {
  if (!lab.settings.scoring.counts_cases() || !failed_when_run(result) || result.cases) return;
  if (const auto survey = survey_cases(lab, source, context.testbed, context.seed)) result.cases = survey->count;
} catch (const std::runtime_error& error) {
  context.progress(fmt::format("cannot count the right cases: {}", error.what()));
}

}  // namespace

void require_possible(const Task& task, const Lab& lab) {
  if (task.kind == Task::Kind::sweep) at_swept_sizes(with_sweep_plan(lab, task));
}

TaskOutcome outcome_of(const Task& task, const Lab& lab, const TimingContext& context) {
  if (task.kind == Task::Kind::sweep) return check_and_sweep(with_sweep_plan(lab, task), task.source, context);
  Lab at_any_speed = lab;
  at_any_speed.settings.slowest_ms.reset();
  const TimedFile timed = check_and_time(at_any_speed, task.source, context, Baseline::reference, task.rival);
  TaskOutcome outcome{.result = timed.result, .reference = timed.reference, .rival = timed.rival};
  fail_if_too_slow(outcome.result, lab.settings.slowest_ms);
  if (outcome.result.verdict != timed.result.verdict) outcome.too_slow = timed.result;
  if (task.kind == Task::Kind::submit) count_right_cases(outcome.result, lab, task.source, context);
  return outcome;
}

JsonValue carry_out(const Task& task, const Lab& lab, const TimingContext& context) {
  Testbed testbed = context.testbed;
  testbed.on_wait = context.progress;
  return json_of(outcome_of(task, lab, {testbed, context.seed, context.progress}));
}

}  // namespace warplab
