#include "grader/cli/run_program.h"

#include <atomic>
#include <csignal>

#include "common/input_error.h"
#include "grader/cli/command_line.h"
#include "grader/cli/standard_streams.h"

namespace warplab {
namespace {

StopToken stop_on_signals() {
  static std::atomic<int> received{0};
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    // A signal that the caller ignores, as nohup does, stays ignored.
    if (std::signal(number, [](int caught) { received = caught; }) == SIG_IGN) std::signal(number, SIG_IGN);
  }
  return StopToken(received);
}

}  // namespace

int run_program(int count, char** arguments, void (*add_more_commands)(CommandLine&)) {
  const Console console = standard_streams();
  try {
    const Installation installation = read_installation();
    CommandLine line;
    if (add_more_commands != nullptr) add_more_commands(line);
    const int code = line.run(count, arguments, {installation, console, stop_on_signals()});
    console.print("");  // clears the last step of progress
    return code;
  } catch (const Interrupted& interrupted) {
    console.print("");
    std::signal(interrupted.signal, SIG_DFL);
    std::raise(interrupted.signal);
  } catch (const InputError& error) {
    console.print_error(error.what());
    return exit_usage;
  } catch (const std::exception& error) {
    console.print_error(error.what());
  }
  return exit_no_verdict;
}

}  // namespace warplab
