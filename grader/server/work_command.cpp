#include <fmt/format.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "common/input_error.h"
#include "grader/base/background.h"
#include "grader/base/cores.h"
#include "grader/config/labs.h"
#include "grader/course/results_layout.h"
#include "grader/server/commands.h"
#include "grader/server/job_files.h"
#include "grader/server/limits.h"

namespace warplab::server {
namespace {

JsonValue work_on(const WorkOrder& order, const WorkOptions& options, const Invocation& invocation) {
  const Installation& installation = invocation.installation;
  const Lab lab =
      find_lab(read_course_rules(installation, Table::parse(order.rules.text, order.rules.name)).labs, order.lab);
  Testbed testbed = invocation.testbed(probe_for(lab));
  if (order.needs_gpu && testbed.machine.gpu_obstacle) throw GraderError(testbed.machine.gpu_obstacle->why);
  const std::filesystem::path folder = options.folder;
  testbed.sandbox = std::make_shared<const Sandbox>(installation, invocation.stop, std::vector{folder});
  const Seed seed = Seed::stored_in(folder / seed_name).for_attempt(order.attempt);
  const auto tell = [&](const Step& step) {
    try {
      write_file(std::filesystem::path(options.job) / progress_name, step.text);
    } catch (const InputError&) {
      // The work is worth more than the news of it.
    }
  };
  tell("checking");
  JsonValue outcome = carry_out(order.task, lab, {testbed, seed, tell});
  outcome["machine"] = json_of(testbed.machine);
  return outcome;
}

}  // namespace

ExitCode work_command(const WorkOptions& options, const Invocation& invocation) {
  keep_to_part_of_cores(options.part, options.parts);
  const WorkOrder order = read_order(options.job);
  const int minutes = order.task.kind == Task::Kind::submit ? hand_in_minutes : bench_minutes;
  std::atomic<int> overtime{0};
  const Background alarm(invocation.stop, [&, end = in_seconds(60.0 * minutes)](StopToken stop) {
    for (; Clock::now() < end; stop.throw_if_stopped()) std::this_thread::sleep_for(std::chrono::milliseconds(100));
    overtime = SIGALRM;
  });
  JsonValue outcome;
  try {
    outcome = work_on(order, options, {invocation.installation, invocation.console, {overtime, invocation.stop}});
  } catch (const Interrupted&) {
    if (overtime == 0) throw;
    outcome = outcome_without_verdict(order, Verdict::not_run,
                                      fmt::format("it took longer than the server's limit of {} minutes", minutes));
  }
  write_file(std::filesystem::path(options.job) / outcome_name, compact_text(outcome), 0600);
  return exit_accepted;
}

}  // namespace warplab::server
