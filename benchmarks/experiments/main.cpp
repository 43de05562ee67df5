// experiments [NAME]: runs one experiment, or all, and prints its tables.
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <string_view>

#include "benchmarks/experiments/bench.h"

namespace warplab::experiments {
namespace {

struct Experiment {
  std::string_view name;
  void (*run)();
};

constexpr std::array all{Experiment{"vector_add_clocks", vector_add_clocks},
                         Experiment{"small_products", small_products}, Experiment{"hevc_operations", hevc_operations},
                         Experiment{"hevc_batches", hevc_batches}};

int run(const Experiment& experiment) {
  try {
    cudaDeviceProp gpu{};
    require(cudaGetDeviceProperties(&gpu, 0), "open a GPU");
    fmt::print("\n{}, on {}\n", experiment.name, gpu.name);
    experiment.run();
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "warplab: {}\n", error.what());
    return 3;
  }
}

// Each gets a fresh process, in which the GPU's clock is not yet slowing the launches.
bool run_apart(const Experiment& experiment) {
  const pid_t child = fork();
  if (child == 0) {
    const int code = run(experiment);
    std::fflush(stdout);
    _exit(code);
  }
  int status = 0;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace
}  // namespace warplab::experiments

int main(int count, char** arguments) {
  using namespace warplab::experiments;
  bool known = false;
  for (const Experiment& experiment : all) {
    if (count > 2 || (count == 2 && experiment.name != arguments[1])) continue;
    known = true;
    if (!run_apart(experiment)) return 3;
  }
  if (known) return 0;
  std::fputs("usage: warplab experiments [NAME], where NAME is one of\n", stderr);
  for (const Experiment& experiment : all) std::fprintf(stderr, "  %s\n", experiment.name.data());
  return 2;
}
