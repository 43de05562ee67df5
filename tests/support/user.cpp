#include "tests/support/user.h"

#include <sys/wait.h>

#include "common/text.h"
#include "grader/base/process.h"
#include "grader/config/installation.h"
#include "grader/config/labs.h"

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
  const Completed completed = run_to_end({arguments, path(), environment}, {}, 900);
  const int status = completed.status.value_or(-1);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(out), completed.output};
}

Outcome User::shell(const std::vector<std::string>& arguments) const {
  const Completed completed = run_to_end({arguments, path(), environment}, {}, 1800);
  const int status = completed.status.value_or(-1);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, completed.output, ""};
}

Json User::check(const std::string& lab, const std::string& text, const std::vector<std::string>& more) const {
  const std::string file = "mine" + lab_named(lab).starter.extension().string();
  write(file, text);
  std::vector<std::string> arguments{"check", lab, file, "--json"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return run(arguments).json();
}

const Installation& installation() {
  static const Installation under_test = read_installation();
  return under_test;
}

Lab lab_named(const std::string& name) { return find_lab(load_labs(installation()), name); }

Testbed this_machine(Probe probe) { return {installation(), {}, probe_machine(installation(), {}, probe)}; }

std::string kit_file(const std::string& relative) { return read_file(installation().root / relative); }

Json finding_of(const Json& result, const std::string& kind) {
  for (const Json& finding : result["findings"]) {
    if (finding["kind"] == kind) return finding;
  }
  return nullptr;
}

std::string lack_of_gpu() {
  const Completed listed = run_to_end({{"nvidia-smi", "--list-gpus"}}, {});
  if (!listed.succeeded() || !contains(listed.output, "GPU 0")) return "needs a GPU";
  return lack_of_nvcc();
}

std::string lack_of_sandbox() {
  const Completed tried = run_to_end({words("bwrap --unshare-all --ro-bind / / --proc /proc --dev /dev true")}, {});
  return tried.succeeded() ? "" : "needs a sandbox: " + std::string(trim(tried.output));
}

std::string lack_of_nvcc() { return std::string(WARPLAB_NVCC).empty() ? "needs the CUDA Toolkit" : ""; }

std::string lack_of_clang() { return lack_of_programs("clang++"); }

std::string lack_of_compute_sanitizer() {
  const std::string tool = std::filesystem::path(WARPLAB_NVCC).replace_filename("compute-sanitizer");
  const Completed tried = run_to_end({{tool, "--error-exitcode", "1", installation().programs / "known_good"}}, {});
  return tried.succeeded() ? "" : "needs a compute-sanitizer that works with this GPU";
}

std::string lack_of_cpu_for(const std::string& lab) {
  std::vector<std::string> features = lab_named(lab).cpu_features;
  if (!lab_named(lab).cuda()) features.emplace_back("sse2");
  for (const std::string& feature : features) {
    if (!run_to_end({{"grep", "-qw", feature, "/proc/cpuinfo"}}, {}).succeeded()) return "needs a CPU with " + feature;
  }
  return "";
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
