// list and doctor.
#include <fmt/core.h>

#include "common/text.h"
#include "grader/base/process.h"
#include "grader/check/compute_sanitizer.h"
#include "grader/compile/rules.h"
#include "grader/config/course.h"
#include "grader/config/installation.h"
#include "grader/machine/probe.h"
#include "grader/machine/sandbox.h"
#include "grader/machine/toolkit.h"
#include "grader/report/terminal.h"
#include "grader/student/commands.h"

namespace warplab {
namespace {

using Rows = std::vector<std::vector<std::string>>;

void add_lack(Rows& rows, const std::string& subject, const std::string& lack, const std::string& remedy) {
  rows.push_back({subject, lack});
  rows.push_back({"", "to mend: " + remedy});
}

void describe_host(Rows& rows, const Machine& machine) {
  std::vector<std::string> features;
  for (const std::string& feature : words("sse2 avx2 fma avx512f")) {
    features.push_back((machine.cpu_features.contains(feature) ? "" : "no ") + feature);
  }
  rows.push_back({"CPU", fmt::format("{}, {} cores; {}", machine.cpu, machine.cores, join(features, ", "))});
  if (machine.compiler.starts_with("cannot start")) {
    add_lack(rows, "compiler", machine.compiler, "sudo apt install g++");
  } else {
    rows.push_back({"compiler", machine.compiler});
  }
  for (const std::string& tool : words("objdump addr2line")) {
    if (!find_program(tool)) add_lack(rows, tool, "not installed", "sudo apt install binutils");
  }
  if (!find_program("gdb"))
    add_lack(rows, "gdb", "not installed; it is needed only for debugging", "sudo apt install gdb");
}

void describe_sandbox(Rows& rows) {
  try {
    const Sandbox sandbox;
    rows.push_back({"sandbox", "bubblewrap works"});
  } catch (const NoSandbox& obstacle) {
    add_lack(rows, "sandbox", fmt::format("none, and only grade needs one: {}", obstacle.what()), obstacle.remedy);
  }
}

void describe_toolkit(Rows& rows, const Machine& machine) {
  if (!installation().nvcc_complaint.empty()) {
    return add_lack(rows, "toolkit", installation().nvcc_complaint,
                    "install a CUDA Toolkit that NVIDIA lists for this release of Linux, with its g++ and glibc");
  }
  if (machine.toolkit.empty()) {
    add_lack(rows, "toolkit", "no working CUDA Toolkit 12 or 13 was found",
             machine.gpu ? machine.gpu_remedy
                         : "with NVIDIA's package source, sudo apt install cuda-toolkit-12-9; put its nvcc on PATH");
    return;
  }
  rows.push_back({"toolkit", fmt::format("CUDA {}, {}", machine.toolkit, installation().nvcc)});
  const std::string suffix = replace_all(machine.toolkit, ".", "-");
  if (installation().cupti) {
    rows.push_back({"GPU clock", "CUPTI"});
  } else {
    add_lack(rows, "GPU clock", "CUDA events, which are less exact, since CUPTI was not found",
             fmt::format("sudo apt install cuda-cupti-dev-{}, then remove the build folder", suffix));
  }
  if (!machine.gpu_obstacle.empty()) return;
  if (compute_sanitizer().obstacle.empty()) {
    rows.push_back({"sanitizer", compute_sanitizer().program});
  } else {
    add_lack(rows, "sanitizer", compute_sanitizer().obstacle, "sudo apt install cuda-sanitizer-" + suffix);
  }
}

void describe_gpu(Rows& rows, const Machine& machine) {
  if (!machine.gpu) return add_lack(rows, "GPU", "none: " + machine.gpu_obstacle, machine.gpu_remedy);
  const Gpu& gpu = *machine.gpu;
  rows.push_back({"driver", "runs CUDA up to " + cuda_version_text(gpu.driver_cuda)});
  rows.push_back({"GPU", fmt::format("{}, compute capability {}.{}{}", gpu.name, gpu.capability / 10,
                                     gpu.capability % 10, gpu.exclusive ? ", one process at a time" : "")});
  rows.push_back({"", fmt::format("{} multiprocessors, {} MiB of memory, {} KiB of L2 cache", gpu.multiprocessors,
                                  gpu.memory_mib, gpu.l2_kib)});
  rows.push_back({"", fmt::format("a block has up to {} threads and {} KiB of shared memory", gpu.threads_per_block,
                                  gpu.shared_kib_per_block)});
  if (!suitable_toolkit(gpu).empty()) rows.push_back({"", "supported by CUDA Toolkit " + suitable_toolkit(gpu)});
  if (!machine.gpu_obstacle.empty() && !machine.toolkit.empty())
    add_lack(rows, "", machine.gpu_obstacle, machine.gpu_remedy);
}

}  // namespace

ExitCode list_command(const Console& console) {
  Rows rows{{"lab", "your file", "task"}};
  for (const Lab& lab : load_course().labs) {
    std::vector<std::string> rules;
    for (const std::string& rule : lab.rules) rules.emplace_back(rule_text(rule));
    rows.push_back({lab.name, std::filesystem::proximate(lab.starter),
                    lab.title + (rules.empty() ? "" : " (" + join(rules, "; ") + ")")});
  }
  console.print(table_text(rows));
  return exit_accepted;
}

ExitCode doctor_command(const Console& console) {
  const Machine machine = probe_machine(true);
  Rows rows;
  describe_host(rows, machine);
  describe_sandbox(rows);
  describe_toolkit(rows, machine);
  describe_gpu(rows, machine);
  Rows labs;
  for (const Lab& lab : load_course().labs) {
    const std::string obstacle = obstacle_to(lab, machine);
    labs.push_back({lab.name, !lab.ranked && (lab.cuda() || obstacle.empty()) ? "can be checked"
                              : obstacle.empty()                              ? "can be checked and timed"
                              : lab.cuda() ? "can be checked in the emulator, but not timed"
                                           : "cannot run: " + obstacle});
  }
  console.print("This machine\n" + table_text(rows) + "\nLabs\n" + table_text(labs));
  return exit_accepted;
}

}  // namespace warplab
