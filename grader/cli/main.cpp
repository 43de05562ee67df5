#include <csignal>

#include "common/input_error.h"
#include "grader/base/interrupt.h"
#include "grader/cli/command_line.h"
#include "grader/cli/standard_streams.h"

int main(int count, char** arguments) {
  using namespace warplab;
  const Console console = standard_streams();
  try {
    catch_interrupts();
    return CommandLine().run(count, arguments, console);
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
