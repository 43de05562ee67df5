// The grader is the only reader of lab.toml, so it tells the other tools what the labs are.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/compile/steps.h"
#include "grader/config/labs.h"
#include "grader/student/commands.h"

namespace warplab {
namespace {

// One call of warplab_add_lab, from cmake/labs.cmake, for each lab.
std::string labs_for_cmake(const std::vector<Lab>& labs) {
  std::string text = "# Written by warplab describe-labs.\n";
  for (const Lab& lab : labs) {
    text += "warplab_add_lab(" + lab.name;
    const auto add = [&](std::string_view key, const std::string& value) {
      if (!value.empty()) text += fmt::format("\n  {} [==[{}]==]", key, value);
    };
    add("FOLDER", lab.folder);
    add("STARTER", lab.starter);
    add("SOLUTIONS", lab.solutions);
    add("FLAGS", join(lab.flags, " "));
    add("CEILING", lab.ceiling);
    add("PEER", lab.peer.file);
    add("PEER_INCLUDE_FOLDER", lab.peer.include_folder);
    text += ")\n";
  }
  return text;
}

// For clangd. It reads a CUDA starter with the emulator's headers, so it needs no toolkit.
std::string compile_commands(const std::vector<Lab>& labs) {
  const Words for_cuda = words(
      "-xcuda --cuda-host-only -nocudainc -nocudalib --cuda-path=/nonexistent "
      "-isystem ../../grader/emulator/include -include cuda_runtime.h");
  nlohmann::json entries = nlohmann::json::array();
  for (const Lab& lab : labs) {
    const std::string file = lab.starter.lexically_relative(lab.folder);
    const Words line = Words{"clang++", "-std=c++20"} + lab.flags + Words{"-I.", "-I../../common"} +
                       (lab.cuda() ? for_cuda : Words{}) + Words{"-c", file};
    entries.push_back({{"directory", lab.folder.string()}, {"file", file}, {"arguments", line}});
  }
  return entries.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

// CMake configures again whenever its file is newer, so an unchanged one keeps its time.
void write_if_changed(const std::filesystem::path& file, const std::string& text) {
  if (!exists(file) || read_file(file) != text) write_file(file, text);
}

}  // namespace

ExitCode describe_labs_command(const Invocation& invocation) {
  const Installation& installation = invocation.installation;
  const std::vector<Lab> labs = load_labs(installation);
  write_if_changed(installation.programs.parent_path() / "labs.cmake", labs_for_cmake(labs));
  try {
    write_if_changed(installation.root / "labs/compile_commands.json", compile_commands(labs));
  } catch (const InputError& error) {
    invocation.console.print_error(error.what());  // the kit may lie where it cannot be written to
  }
  return exit_accepted;
}

}  // namespace warplab
