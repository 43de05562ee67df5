#include "grader/compile/build_folder.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <regex>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/compile/steps.h"
#include "grader/config/installation.h"
#include "grader/machine/sandbox.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t largest_file = 256 * mebibyte;

// Beside these lie the judge's code, the yardsticks and the starters, which the instructor may have filled in.
std::vector<Mount> kit_files_for(const Installation& installation, const Lab& lab) {
  std::vector<Mount> mounts = program_mounts(installation, "inspect");
  mounts.insert(mounts.end(), {{installation.root / "common"},
                               {installation.root / "grader/emulator/include"},
                               {caller_of(installation, lab)},
                               {engine_library(installation)}});
  for (const RunnerKind runner : runner_kinds) mounts.push_back({runner_library(installation, runner)});
  for (const fs::directory_entry& entry : fs::directory_iterator(lab.folder)) {
    const fs::path& file = entry.path();
    if (file.extension() == ".h" && !file.filename().string().starts_with("judge")) mounts.push_back({file});
  }
  return mounts;
}

// The compiler driver outlives its passes, and reports their deaths on a line of its own. The sandbox and nvcc's shell
// report a signal as an exit status above 128.
bool was_killed(int status, std::string_view output) {
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128;
  if (signal == SIGKILL || signal == SIGTERM) return true;
  static const std::regex report(
      R"(^[\w+.-]+:? (fatal |internal compiler )?error *: .*)"
      R"(((Killed|Terminated) signal terminated|(with|due to) signal (9|15)\b|command: (Killed|Terminated)).*)");
  const std::vector<std::string_view> lines = split(output, '\n');
  return std::any_of(lines.begin(), lines.end(), [](std::string_view line) {
    return line == "Killed" || (line.size() < 200 && std::regex_match(line.begin(), line.end(), report));
  });
}

}  // namespace

BuildFolder::BuildFolder(const Lab& lab, Source source, Testbed testbed)
    : lab_(lab), source_(std::move(source)), testbed_(std::move(testbed)) {
  try {
    for (const auto& [name, bytes] : source_.files) {
      create_directories(path("source/" + name).parent_path());
      write_file(path("source/" + name), without_utf16(bytes).value_or(bytes));
    }
    create_directory_symlink(installation().root, path("kit"));
  } catch (const std::runtime_error& error) {
    throw GraderError(error.what());
  }
}

Completed BuildFolder::run_tool(std::vector<std::string> arguments) const {
  Command command = command_for(std::move(arguments));
  command.output_limit = mebibyte;
  Completed completed = run_to_end(command, testbed_.stop, lab_.settings.limits.compile_seconds);
  if (completed.succeeded()) return completed;
  if (!completed.status)
    throw ToolStopped(fmt::format("compiling took more than the limit of {} s", lab_.settings.limits.compile_seconds));
  if (was_killed(*completed.status, completed.output))
    throw ToolStopped("the compiler was killed, perhaps because the machine ran out of memory");
  if (!completed.started() || completed.output.starts_with("bwrap: ")) {
    throw GraderError(to_utf8(trim(completed.output).substr(0, 300)));
  }
  // The tool has removed what it could not finish, so some space is free again.
  const bool ran_out = contains(completed.output, "No space left on device");
  if (space(path()).available < (ran_out ? 4 * largest_file : 16 * mebibyte) ||
      contains(completed.output, "Disk quota exceeded")) {
    // Not a GraderError, for which an optional check would merely be skipped.
    throw std::runtime_error("the disk that holds " + temporary_folder().string() + " is full");
  }
  return completed;
}

std::string BuildFolder::output_of(std::vector<std::string> arguments) const {
  return warplab::output_of(command_for(std::move(arguments)), testbed_.stop);
}

Command BuildFolder::command_for(std::vector<std::string> arguments) const {
  Command command{.arguments = std::move(arguments),
                  .directory = path(),
                  .environment = {{"TMPDIR", "."}},
                  .memory_limit = lab_.settings.limits.compile_memory_mib * mebibyte,
                  .file_limit = largest_file};
  if (!testbed_.sandbox) return command;
  Access access{kit_files_for(installation(), lab_), true};
  access.mounts.push_back({path(), Mount::As::writable});
  return testbed_.sandbox->confine(command, access);
}

}  // namespace warplab
