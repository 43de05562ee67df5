// list and doctor.
#include <fmt/format.h>

#include "common/text.h"
#include "grader/base/process.h"
#include "grader/compile/architecture.h"
#include "grader/compile/rules.h"
#include "grader/config/course_rules.h"
#include "grader/config/installation.h"
#include "grader/machine/clang.h"
#include "grader/machine/compute_sanitizer.h"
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
  if (machine.compiler) {
    rows.push_back({"compiler", *machine.compiler});
  } else {
    add_lack(rows, "compiler", "it cannot be started", "sudo apt install g++");
  }
  if (!find_program("objcopy")) add_lack(rows, "objcopy", "not installed", "sudo apt install binutils");
  if (!find_program("gdb"))
    add_lack(rows, "gdb", "not installed; it is needed only for debugging", "sudo apt install gdb");
}

void describe_sandbox(Rows& rows, const Testbed& testbed) {
  try {
    const Sandbox sandbox(testbed.installation, testbed.stop);
    rows.push_back({"sandbox", "bubblewrap works"});
  } catch (const NoSandbox& obstacle) {
    add_lack(rows, "sandbox", fmt::format("none, and only grade needs one: {}", obstacle.what()), obstacle.remedy);
  }
}

void describe_toolkit(Rows& rows, const Testbed& testbed) {
  const Machine& machine = testbed.machine;
  if (testbed.installation.nvcc_complaint) {
    return add_lack(rows, "toolkit", *testbed.installation.nvcc_complaint,
                    "install a CUDA Toolkit that NVIDIA lists for this release of Linux, with its g++ and glibc");
  }
  if (!machine.toolkit) {
    add_lack(rows, "toolkit", "no working CUDA Toolkit 12 or 13 was found",
             machine.gpu ? machine.gpu_obstacle.value().remedy
                         : "with NVIDIA's package source, sudo apt install cuda-toolkit-12-9; put its nvcc on PATH");
    return;
  }
  rows.push_back({"toolkit", fmt::format("CUDA {}, {}", *machine.toolkit, testbed.installation.nvcc)});
  const std::string suffix = replace_all(*machine.toolkit, ".", "-");
  if (testbed.installation.cupti) {
    rows.push_back({"GPU clock", "CUPTI"});
  } else {
    add_lack(rows, "GPU clock", "CUDA events, which are less exact, since CUPTI was not found",
             fmt::format("sudo apt install cuda-cupti-dev-{}, then remove the build folder", suffix));
  }
  if (machine.gpu_obstacle) return;
  if (!testbed.compute_sanitizer().obstacle) {
    rows.push_back({"sanitizer", testbed.compute_sanitizer().program});
  } else {
    add_lack(rows, "sanitizer", *testbed.compute_sanitizer().obstacle, "sudo apt install cuda-sanitizer-" + suffix);
  }
}

void describe_emulator(Rows& rows, const Testbed& testbed, const std::optional<std::string>& of_class) {
  const std::optional<Clang>& clang = testbed.machine.clang;
  if (!clang && emulator_compiler(testbed.installation) == CudaCompiler::clang) {
    return add_lack(rows, "emulator", fmt::format("it needs the CUDA Toolkit, or clang {} or later", oldest_clang),
                    "sudo apt install clang");
  }
  const Architecture architecture =
      clang ? clang_architecture(testbed, of_class, clang->version) : nvcc_architecture(testbed, of_class);
  const std::string compiler = clang ? fmt::format("clang {}", clang->version) : "nvcc";
  rows.push_back({"emulator", fmt::format("runs the PTX that {} makes for {}", compiler, architecture.name)});
  if (architecture.caveat) rows.push_back({"", *architecture.caveat});
}

void describe_gpu(Rows& rows, const Machine& machine) {
  if (!machine.gpu) return add_lack(rows, "GPU", "none: " + machine.gpu_obstacle->why, machine.gpu_obstacle->remedy);
  const Gpu& gpu = *machine.gpu;
  rows.push_back({"driver", "runs CUDA up to " + cuda_version_text(gpu.driver_cuda)});
  rows.push_back({"GPU", fmt::format("{}, compute capability {}.{}{}", gpu.name, gpu.capability / 10,
                                     gpu.capability % 10, gpu.exclusive ? ", one process at a time" : "")});
  rows.push_back({"", fmt::format("{} multiprocessors, {} MiB of memory, {} KiB of L2 cache", gpu.multiprocessors,
                                  gpu.memory_mib, gpu.l2_kib)});
  rows.push_back({"", fmt::format("a block has up to {} threads and {} KiB of shared memory", gpu.threads_per_block,
                                  gpu.shared_kib_per_block)});
  if (const auto suitable = suitable_toolkit(gpu)) rows.push_back({"", "supported by CUDA Toolkit " + *suitable});
  if (machine.gpu_obstacle && machine.toolkit)
    add_lack(rows, "", machine.gpu_obstacle->why, machine.gpu_obstacle->remedy);
}

}  // namespace

ExitCode list_command(const Invocation& invocation) {
  Rows rows{{"lab", "your file", "task"}};
  const CourseRules course = load_course_rules(invocation.installation);
  for (const LabFault& fault : course.faults) invocation.console.print_error(fault.notice());
  for (const Lab& lab : course.labs) {
    std::vector<std::string> rules;
    for (const std::string& rule : lab.settings.rules) rules.emplace_back(rule_text(lab, rule));
    rows.push_back({lab.name, std::filesystem::proximate(lab.starter),
                    lab.title + (rules.empty() ? "" : " (" + join(rules, "; ") + ")")});
  }
  invocation.console.print(table_text(rows));
  return exit_accepted;
}

ExitCode doctor_command(const Invocation& invocation) {
  const Testbed testbed = invocation.testbed(Probe::cpu_and_gpu);
  const Machine& machine = testbed.machine;
  Rows rows;
  describe_host(rows, machine);
  describe_sandbox(rows, testbed);
  describe_toolkit(rows, testbed);
  describe_gpu(rows, machine);
  const CourseRules course = load_course_rules(invocation.installation);
  describe_emulator(rows, testbed, course.architecture);
  Rows labs;
  for (const Lab& lab : course.labs) {
    const std::optional<std::string> obstacle = obstacle_to(lab, machine);
    labs.push_back({lab.name, !lab.ranked && (lab.cuda() || !obstacle) ? "can be checked"
                              : !obstacle                              ? "can be checked and timed"
                              : lab.cuda()                             ? "can be checked in the emulator, but not timed"
                                                                       : "cannot run: " + *obstacle});
  }
  invocation.console.print("This machine\n" + table_text(rows) + "\nLabs\n" + table_text(labs));
  return exit_accepted;
}

}  // namespace warplab
