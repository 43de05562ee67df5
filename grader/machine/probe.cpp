#include "grader/machine/probe.h"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>

#include "common/text.h"
#include "grader/base/cores.h"
#include "grader/base/process.h"
#include "grader/config/installation.h"
#include "grader/machine/clang.h"
#include "grader/machine/toolkit.h"

namespace warplab {
namespace {

void probe_cpu(Machine& machine) {
  machine.cpu = "unknown CPU";
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line) && !line.empty();) {
    const std::string_view value = trim(between(line, ":", "\n"));
    if (line.starts_with("model name")) machine.cpu = value;
    if (line.starts_with("flags")) {
      for (const std::string& feature : words(value)) machine.cpu_features.insert(feature);
    }
  }
  machine.cores = std::max(1, static_cast<int>(allowed_cores().size()));
}

std::string driver_version() {
  std::ifstream file("/sys/module/nvidia/version");
  std::string version;
  file >> version;
  return version;
}

Gpu read_gpu(const std::string& answer) {
  const auto number = [&](const std::string& name) { return leading_number(between(answer, "\n" + name + "=", "\n")); };
  return {.name = std::string(between(answer, "name=", "\n")),
          .capability = 10 * number("major") + number("minor"),
          .multiprocessors = number("multiprocessors"),
          .memory_mib = number("memory_mib"),
          .l2_kib = number("l2_bytes") / 1024,
          .shared_kib_per_block = number("shared_bytes_per_block") / 1024,
          .threads_per_block = number("threads_per_block"),
          .exclusive = number("compute_mode") != 0,
          .driver_cuda = number("driver_cuda"),
          .bus_id = std::string(between(answer, "\nbus_id=", "\n")),
          .driver = driver_version(),
          .clock_khz = number("clock_khz"),
          .memory_clock_khz = number("memory_clock_khz"),
          .memory_bus_bits = number("memory_bus_bits"),
          .count = number("count")};
}

void probe_gpu(Machine& machine, const Installation& installation, StopToken stop) {
  machine.gpu_sought = true;
  const Toolkit toolkit = probe_toolkit(installation, stop);
  if (toolkit.version != 0) machine.toolkit = cuda_version_text(toolkit.version);
  const Completed answer = run_to_end({{installation.programs / "gpu_probe"}}, stop, 30);
  if (!answer.succeeded()) {
    const std::string error(between(answer.output, "error=", "\n"));
    machine.gpu_obstacle = Obstacle{
        error.empty() ? "the NVIDIA driver does not answer" : error,
        "if there is an NVIDIA card, install its driver (Ubuntu: sudo ubuntu-drivers install; Debian: sudo apt "
        "install nvidia-driver) and see that nvidia-smi lists the card"};
    return;
  }
  machine.gpu = read_gpu(answer.output);
  const Fit fit = fit_toolkit(toolkit, *machine.gpu);
  if (!fit.obstacle) machine.architecture = fit.architecture;
  machine.gpu_obstacle = fit.obstacle;
}

}  // namespace

Machine probe_machine(const Installation& installation, StopToken stop, Probe probe) {
  Machine machine;
  probe_cpu(machine);
  const Completed version = run_to_end({{installation.compiler, "--version"}}, stop);
  if (version.started()) machine.compiler = version.output.substr(0, version.output.find('\n'));
  if (emulator_compiler(installation) == CudaCompiler::clang) machine.clang = probe_clang(installation, stop);
  if (probe == Probe::cpu_and_gpu) probe_gpu(machine, installation, stop);
  return machine;
}

std::vector<std::string> like_gpus(const Testbed& testbed) {
  const Gpu& first = testbed.machine.gpu.value();
  const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::vector<std::string_view> names = split(visible == nullptr ? "" : visible, ',');
  std::vector<std::string> found;
  for (int index = 0; index < first.count; ++index) {
    const std::string name = index < std::ssize(names) ? std::string(trim(names[index])) : std::to_string(index);
    const Command probe{{testbed.installation.programs / "gpu_probe"}, "", {{"CUDA_VISIBLE_DEVICES", name}}};
    const Gpu gpu = index == 0 ? first : read_gpu(run_to_end(probe, testbed.stop, 30).output);
    if (gpu.name == first.name && gpu.multiprocessors == first.multiprocessors && gpu.memory_mib == first.memory_mib)
      found.push_back(name);
  }
  return found;
}

std::optional<std::string> obstacle_to(const Lab& lab, const Machine& machine) {
  // Their rules are about its instructions.
  if (!lab.cuda() && !machine.is_x86()) return "the CPU labs need an x86-64 processor";
  for (const std::string& feature : lab.cpu_features) {
    if (!machine.cpu_features.contains(feature)) return fmt::format("this CPU has no {}", feature);
  }
  if (lab.cuda() && machine.gpu_obstacle) return machine.gpu_obstacle->why;
  return std::nullopt;
}

}  // namespace warplab
