#include "grader/machine/toolkit.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.h"
#include "grader/base/process.h"
#include "grader/config/installation.h"

namespace warplab {
namespace {

constexpr int oldest_for_cuda_12 = 50;
constexpr int oldest_for_cuda_13 = 75;
constexpr int hopper = 90;
constexpr int first_needing_cuda_12_8 = 100;

}  // namespace

Toolkit probe_toolkit(const Installation& installation, StopToken stop) {
  if (!installation.has_toolkit()) return {};
  const Completed version = run_to_end({{installation.nvcc, "--version"}}, stop);
  const std::string_view release = between(version.output, "release ", ",");
  Toolkit toolkit;
  toolkit.version = 1000 * leading_number(release) + 10 * leading_number(between(release, ".", ","));
  for (const std::string& code : words(run_to_end({{installation.nvcc, "--list-gpu-code"}}, stop).output)) {
    if (code.starts_with("sm_")) toolkit.capabilities.push_back(leading_number(code.substr(3)));
  }
  std::sort(toolkit.capabilities.begin(), toolkit.capabilities.end());
  return toolkit.capabilities.empty() ? Toolkit{} : toolkit;
}

std::string cuda_version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

std::optional<std::string> suitable_toolkit(const Gpu& gpu) {
  if (gpu.capability < oldest_for_cuda_12) return std::nullopt;
  if (gpu.capability < oldest_for_cuda_13 || gpu.driver_cuda < 13000) return "12.9";
  return gpu.capability < first_needing_cuda_12_8 ? "12.9 or 13.0" : "13.0";
}

Fit fit_toolkit(const Toolkit& toolkit, const Gpu& gpu) {
  const std::string card = fmt::format("compute capability {}.{}", gpu.capability / 10, gpu.capability % 10);
  const std::optional<std::string> wanted = suitable_toolkit(gpu);
  if (!wanted) return {"", Obstacle{"CUDA 12 and 13 do not support this GPU's " + card, "use a card of 5.0 or later"}};
  if (gpu.driver_cuda < 12000) {
    return {"", Obstacle{"the NVIDIA driver runs nothing later than CUDA " + cuda_version_text(gpu.driver_cuda),
                         "install driver 525 or later; on Ubuntu, sudo ubuntu-drivers install"}};
  }
  const std::string install = fmt::format(
      "install CUDA Toolkit {}, which supports {}, and put its nvcc first on PATH; with NVIDIA's package source, "
      "sudo apt install cuda-toolkit-{}",
      *wanted, card, replace_all(words(*wanted).back(), ".", "-"));
  if (toolkit.version == 0) return {"", Obstacle{"no working CUDA Toolkit 12 or 13 is installed", install}};
  const std::string name = "CUDA Toolkit " + cuda_version_text(toolkit.version);
  if (toolkit.version / 1000 > gpu.driver_cuda / 1000)
    return {"", Obstacle{"the NVIDIA driver is too old for " + name, install}};
  const auto newer = std::upper_bound(toolkit.capabilities.begin(), toolkit.capabilities.end(), gpu.capability);
  if (newer == toolkit.capabilities.begin())
    return {"", Obstacle{fmt::format("{} does not support {}", name, card), install}};
  // Hopper's warpgroup instructions exist only in code that is compiled for that card alone.
  if (gpu.capability == hopper && *(newer - 1) == hopper) return {"sm_90a"};
  // For a card newer than the toolkit, the driver compiles the PTX that nvcc embeds.
  return {fmt::format("sm_{}", *(newer - 1))};
}

}  // namespace warplab
