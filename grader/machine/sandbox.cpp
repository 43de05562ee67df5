#include "grader/machine/sandbox.h"

#include <fmt/format.h>

#include "common/text.h"
#include "grader/base/environment.h"
#include "grader/base/grader_error.h"
#include "grader/base/scratch.h"
#include "grader/config/installation.h"
#include "grader/machine/syscalls.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

std::string remedy_for_namespaces() {
  if (fs::exists("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")) {
    return "allow bubblewrap its namespaces until the next restart with sudo sysctl "
           "kernel.apparmor_restrict_unprivileged_userns=0, or for good as docs/security.md shows";
  }
  return "let users make namespaces. In Docker, start the container with --security-opt seccomp=unconfined, "
         "apparmor=unconfined and systempaths=unconfined; see docs/security.md";
}

bool can_size_scratch(const fs::path& bubblewrap, StopToken stop) {
  const std::string printed = run_to_end({{bubblewrap, "--version"}}, stop).output;  // bubblewrap 0.6.1
  return leading_number(between(printed, " ", ".")) > 0 || leading_number(between(printed, ".", ".")) >= 7;
}

}  // namespace

Sandbox::Sandbox(const Installation& installation, StopToken stop, std::vector<fs::path> secrets)
    : mounts_(system_mounts(installation)) {
  const std::optional<fs::path> found = find_program("bwrap");
  if (!found) throw NoSandbox("bubblewrap is not installed", "sudo apt install bubblewrap");
  program_ = *found;
  sizes_scratch_ = can_size_scratch(program_, stop);
  secrets.insert(secrets.end(), {installation.root, installation.programs.parent_path(), environment_variable("HOME"),
                                 temporary_folder()});
  for (const fs::path& secret : secrets) {
    std::error_code absent;
    if (is_directory(secret, absent)) mounts_.push_back({canonical(secret), Mount::As::hidden});
  }
  rehearse(installation, stop);
}

Command Sandbox::confine(Command command, const Access& access) const {
  std::vector<Mount> mounts = mounts_;
  for (const std::vector<Mount>& more : {access.mounts, access.gpu ? gpu_mounts() : std::vector<Mount>{}}) {
    mounts.insert(mounts.end(), more.begin(), more.end());
  }
  std::vector<std::string> line{program_};
  const auto add = [&](const std::vector<std::string>& more) { line.insert(line.end(), more.begin(), more.end()); };
  add(words("--unshare-all --die-with-parent --cap-drop ALL --proc /proc --dev /dev"));
  add(mount_options(mounts, sizes_scratch_ ? std::optional(command.file_limit) : std::nullopt));
  for (const Mount& mount : mounts) {
    if (mount.as == Mount::As::scratch && !sizes_scratch_) command.memory_folders.push_back(mount.path);
  }
  add(words("--remount-ro /dev --remount-ro /"));
  // Through /proc a program can rewrite its own code. The GPU's driver names its threads there.
  if (!access.gpu) add({"--remount-ro", "/proc"});
  add({"--seccomp", std::to_string(3 + command.descriptors.size() + command.inputs.size())});
  command.inputs.push_back(
      syscall_filter({.escapes = true, .uncounted_memory = !access.gpu, .processes = !access.starts_processes}));
  add({"--chdir", command.directory.empty() ? "/" : command.directory, "--"});
  add(command.arguments);
  command.arguments = line;
  for (const std::string& name : words("PATH LD_LIBRARY_PATH LIBRARY_PATH NVCC_CCBIN NVCC_PREPEND_FLAGS "
                                       "NVCC_APPEND_FLAGS CUDA_VISIBLE_DEVICES CUDA_DEVICE_ORDER WARPLAB_NO_CUPTI")) {
    command.environment.try_emplace(name, environment_variable(name));
  }
  command.wrapped = true;
  return command;
}

// A compiler that fails in here would otherwise look like a whole class of compile errors.
void Sandbox::rehearse(const Installation& installation, StopToken stop) const {
  Access access{program_mounts(installation, "inspect"), true};
  access.mounts.push_back({"/tmp", Mount::As::scratch});
  const auto attempt = [&](const std::vector<std::string>& arguments, const std::string& remedy) {
    const Completed completed = run_to_end(confine({arguments}, access), stop);
    if (completed.succeeded()) return;
    const std::string why = to_utf8(trim(completed.output.substr(0, completed.output.find('\n'))));
    throw NoSandbox(why, remedy);
  };
  attempt({"true"}, remedy_for_namespaces());
  const std::string remedy =
      "name the folder that holds the missing file's bin/, lib/ or include/ in CMAKE_PREFIX_PATH";
  attempt({installation.compiler, "-fsyntax-only", "-include", "cstdlib", "-x", "c++", "/dev/null"}, remedy);
  attempt({"objcopy", "--version"}, remedy);
  attempt({installation.programs / "inspect", "symbols", "/bin/true"}, remedy);
  if (installation.has_toolkit())
    attempt({installation.nvcc, "-E", "-x", "cu", "/dev/null", "-o", "/tmp/nothing"}, remedy);
  if (!fs::exists(fmt::format("/proc/self/task/{}/children", getpid()))) {
    throw NoSandbox("the kernel does not list a process's children", "use one built with CONFIG_PROC_CHILDREN");
  }
}

std::shared_ptr<const Sandbox> required_sandbox(const Installation& installation, StopToken stop,
                                                const std::vector<fs::path>& secrets) {
  try {
    return std::make_shared<const Sandbox>(installation, stop, secrets);
  } catch (const NoSandbox& obstacle) {
    throw GraderError(
        fmt::format("nothing was graded, since no sandbox can be made: {}. To mend: {}. "
                    "Or give --no-sandbox, and students' code runs with your rights",
                    obstacle.what(), obstacle.remedy));
  }
}

}  // namespace warplab
