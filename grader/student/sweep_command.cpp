#include <fmt/format.h>

#include "common/text.h"
#include "grader/base/outputs.h"
#include "grader/check/evaluate.h"
#include "grader/compile/emulated/build.h"
#include "grader/config/labs.h"
#include "grader/report/sweep_report.h"
#include "grader/report/terminal.h"
#include "grader/student/assignment.h"
#include "grader/student/commands.h"
#include "grader/student/sweep.h"

namespace warplab {
namespace fs = std::filesystem;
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

void plan_sweep(Lab& lab, const SweepOptions& options) {
  if (!lab.ranked) throw InputError(lab.name + " is not timed");
  if (options.shapes && !lab.cuda()) throw InputError(lab.name + " runs on the CPU, so it has no block shape");
  if (options.shapes) lab.sweep.shapes = read_shapes(*options.shapes);
  if (options.sizes) lab.sweep.sizes = read_sizes(*options.sizes);
}

}  // namespace

ExitCode sweep_command(const SweepOptions& options, const Invocation& invocation) {
  Assignment assignment = open_assignment(invocation.installation, options);
  Lab& lab = assignment.lab;
  plan_sweep(lab, options);
  const std::vector<Lab> sized = at_swept_sizes(lab);
  const std::string csv = (fs::path(options.output) / (lab.name + "-sweep.csv")).string();
  const std::string svg = fs::path(csv).replace_extension(".svg").string();
  std::error_code told_below;
  if (!options.output.empty()) fs::create_directories(options.output, told_below);
  for (const std::string& path : {csv, svg}) require_output_path(path, {assignment.file});

  const Testbed testbed = testbed_for(invocation, lab, options);
  const Seed seed;
  const Evaluation evaluation = evaluate(lab, assignment.source, testbed, seed);
  if (evaluation.result.verdict != Verdict::accepted)
    return refuse_wrong_file(evaluation.result, "swept", invocation.console);
  const Program program = evaluation.program ? *evaluation.program : emulated_program(lab, assignment.source, testbed);
  if (lab.sweep.shapes != SweepPlan{}.shapes && ignores_shape(lab, program, seed)) {
    invocation.console.print(
        "This file ignores the block shape that it is given, so every row would be the same.\n"
        "Take the shape from warplab::block_shape(dim3(...)) and compute the grid from that, as the starter does.\n"
        "To sweep the sizes alone, add --shapes own.\n");
    return exit_rejected;
  }
  const Sweep swept = sweep(sized, program, testbed, seed, invocation.console.progress);
  const std::optional<std::string> chart = sweep_chart(Templates(invocation.installation), swept);
  write_output(csv, sweep_csv(swept));
  if (chart) write_output(svg, *chart);
  invocation.console.print(printable(sweep_text(swept) + "Wrote " + csv + (chart ? " and " + svg : "") + "\n"));
  return exit_accepted;
}

}  // namespace warplab
