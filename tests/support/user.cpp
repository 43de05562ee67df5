#include "tests/support/user.h"

#include <sys/wait.h>

#include "common/text.h"
#include "grader/base/process.h"
#include "grader/config/installation.h"
#include "grader/config/labs.h"
#include "grader/machine/probe.h"
#include "grader/machine/sandbox.h"

using namespace warplab;

void User::write(const std::string& name, const std::string& text) const {
  create_directories(path(name).parent_path());
  write_file(path(name), text);
}

std::string User::read(const std::string& name) const { return read_file(path(name)); }

Outcome User::run(std::vector<std::string> arguments, const std::vector<std::string>& wrapper) const {
  // A Process joins the two streams, so this script sends standard output to a file.
  const Scratch streams;
  const std::filesystem::path out = streams.path() / "out";
  arguments.insert(arguments.begin(), installation().programs / "warplab");
  arguments.insert(arguments.begin(), wrapper.begin(), wrapper.end());
  arguments.insert(arguments.begin(), {installation().root / "tests/support/redirect.sh", out});
  const Completed completed = run_to_end({arguments, path(), environment}, 900);
  const int status = completed.status.value_or(-1);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(out), completed.output};
}

Outcome User::shell(const std::vector<std::string>& arguments) const {
  const Completed completed = run_to_end({arguments, path(), environment}, 1800);
  const int status = completed.status.value_or(-1);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, completed.output, ""};
}

Json User::check(const std::string& lab, const std::string& text, const std::vector<std::string>& more) const {
  const std::string file = "mine" + find_lab(load_labs(), lab).starter.extension().string();
  write(file, text);
  std::vector<std::string> arguments{"check", lab, file, "--json"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return run(arguments).json();
}

std::string kit_file(const std::string& relative) { return read_file(installation().root / relative); }

Json finding_of(const Json& result, const std::string& kind) {
  for (const Json& finding : result["findings"]) {
    if (finding["kind"] == kind) return finding;
  }
  return nullptr;
}

std::string lack_of_gpu() {
  const std::string obstacle = probe_machine(true).gpu_obstacle;
  return obstacle.empty() ? "" : "needs a GPU: " + obstacle;
}

std::string lack_of_sandbox() {
  try {
    const Sandbox sandbox;
    return "";
  } catch (const NoSandbox& obstacle) {
    return std::string("needs a sandbox: ") + obstacle.what();
  }
}

std::string lack_of_nvcc() { return installation().nvcc.empty() ? "needs the CUDA Toolkit" : ""; }

std::string lack_of_cpu_for(const std::string& lab) {
  return obstacle_to(find_lab(load_labs(), lab), probe_machine(false));
}

std::string lack_of_programs(const std::string& names) {
  for (const std::string& name : words(names)) {
    if (!find_program(name)) return "needs " + name;
  }
  return "";
}

std::filesystem::path data_folder() {
  const char* const folder = std::getenv("WARPLAB_DATA");
  return folder == nullptr ? "" : std::filesystem::absolute(folder);
}

std::string lack_of_data() {
  return !data_folder().empty() && exists(data_folder() / "hevc") ? ""
                                                                  : "needs the outside data that WARPLAB_DATA names";
}
