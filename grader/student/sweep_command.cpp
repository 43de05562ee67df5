#include "grader/base/outputs.h"
#include "grader/report/sweep_report.h"
#include "grader/report/terminal.h"
#include "grader/student/assignment.h"
#include "grader/student/commands.h"
#include "grader/student/remote/remote_task.h"
#include "grader/student/task.h"

namespace warplab {
namespace fs = std::filesystem;

ExitCode sweep_command(const SweepOptions& options, const Invocation& invocation) {
  const Assignment assignment = open_assignment(invocation.installation, options);
  const Lab& lab = assignment.lab;
  const Task task{Task::Kind::sweep, assignment.source, {}, options.shapes, options.sizes};
  require_possible(task, lab);
  const std::string csv = (fs::path(options.output) / (lab.name + "-sweep.csv")).string();
  const std::string svg = fs::path(csv).replace_extension(".svg").string();
  std::error_code told_below;
  if (!options.output.empty()) fs::create_directories(options.output, told_below);
  for (const std::string& path : {csv, svg}) require_output_path(path, {assignment.file});

  const TaskOutcome outcome =
      options.remote
          ? outcome_from_server(task, assignment, options, invocation)
          : outcome_of(task, lab, {testbed_for(invocation, lab, options), Seed(), invocation.console.progress});
  if (outcome.ignores_shape) {
    invocation.console.print(
        "This file ignores the block shape that it is given, so every row would be the same.\n"
        "Take the shape from warplab::block_shape(dim3(...)) and compute the grid from that, as the starter does.\n"
        "To sweep the sizes alone, add --shapes own.\n");
    return exit_rejected;
  }
  if (!outcome.sweep) return refuse_wrong_file(outcome.result, "swept", invocation.console);
  const Sweep& swept = *outcome.sweep;
  const std::optional<std::string> chart = sweep_chart(Templates(invocation.installation), swept);
  write_output(csv, sweep_csv(swept));
  if (chart) write_output(svg, *chart);
  invocation.console.print(printable(sweep_text(swept) + "Wrote " + csv + (chart ? " and " + svg : "") + "\n"));
  if (!options.remote)
    invocation.console.print(remote_advice(task.kind, outcome.result, options, invocation.installation));
  return exit_accepted;
}

}  // namespace warplab
