#include "benchmarks/experiments/bench.h"

#include <fmt/format.h>

#include "grader/base/clock.h"
#include "grader/runner/cuda/gpu_clock.h"
#include "grader/runner/cuda/kernels.h"

namespace warplab::experiments {
namespace {

double median_of(int calls, const std::function<double()>& measure) {
  measure();
  std::vector<double> times(calls);
  std::generate(times.begin(), times.end(), measure);
  std::sort(times.begin(), times.end());
  return times[calls / 2];
}

}  // namespace

double host_us(int calls, const Work& work, const Work& before) {
  return median_of(calls, [&] {
    before();
    wait_for_gpu();
    const Clock::time_point start = Clock::now();
    work();
    return microseconds_since(start);
  });
}

double gpu_us(int calls, const Work& work) {
  static const std::unique_ptr<GpuClock> clock = make_cupti_clock();
  if (!clock) throw GraderError("the experiments need CUPTI; see ./warplab doctor");
  int cache_bytes = 0;
  WARPLAB_CUDA_CHECK(cudaDeviceGetAttribute(&cache_bytes, cudaDevAttrL2CacheSize, 0));
  const std::vector<char> zeros(std::size_t{2} * cache_bytes);
  const OnDevice flush(zeros);
  return median_of(calls, [&] {
    read_through(flush.get(), zeros.size());
    wait_for_gpu();
    clock->forget();
    work();
    wait_for_gpu();
    return clock->read().call.busy_us;
  });
}

void require_right(bool right, const std::string& what) {
  WARPLAB_CUDA_CHECK(cudaGetLastError());
  if (!right) throw GraderError(what + " gave a wrong result");
}

void print_heading(const std::vector<std::string>& cells) {
  fmt::print("\n");
  print_row(cells);
  for (std::size_t column = 0; column < cells.size(); ++column) fmt::print("|{}", column == 0 ? "---" : "--:");
  fmt::print("|\n");
}

void print_row(const std::vector<std::string>& cells) {
  for (const std::string& cell : cells) fmt::print("| {} ", cell);
  fmt::print("|\n");
}

std::string time_text(double us) {
  const double value = us < 1000 ? us : us / 1000;
  return fmt::format("{:.{}f} {}", value, value < 10 ? 2 : value < 100 ? 1 : 0, us < 1000 ? "µs" : "ms");
}

std::string ratio_text(double ratio) { return fmt::format("{:.{}f}×", ratio, ratio < 1 ? 2 : ratio < 10 ? 1 : 0); }

}  // namespace warplab::experiments
