#pragma once
#include <memory>

#include "grader/base/progress.h"
#include "grader/base/stop_token.h"
#include "grader/config/installation.h"
#include "grader/machine/compute_sanitizer.h"
#include "grader/machine/gpu_pool.h"
#include "grader/machine/sandbox.h"
#include "grader/model/machine.h"

namespace warplab {

// Where and how files are built and run. A command makes one, and passes it down.
struct Testbed {
  const Installation& installation;
  StopToken stop{};
  Machine machine{};
  std::shared_ptr<const Sandbox> sandbox{};  // null when files are built and run with the user's rights
  bool use_emulator = true;                  // whether CUDA labs also run, or run instead, on the CPU
  std::shared_ptr<ComputeSanitizerSearch> sanitizer_search = std::make_shared<ComputeSanitizerSearch>();
  std::shared_ptr<GpuPool> gpu_pool = std::make_shared<GpuPool>();
  Progress on_wait = [](const Step& /*step*/) {};  // told when another process holds the GPU or the cores

  const ComputeSanitizer& compute_sanitizer() const { return sanitizer_search->result(installation, stop); }
};

}  // namespace warplab
