#include "grader/machine/gpu_pool.h"

#include <algorithm>

#include "grader/base/parallel.h"
#include "grader/machine/testbed.h"

namespace warplab {
namespace {

using GpuProcesses = std::vector<std::unique_ptr<GpuProcess>>;

constexpr std::size_t needed_for_timing = 2;  // the reference's, and that of the file beside it
constexpr double opening_seconds = 60;

// An idle process would keep every other off such a GPU.
bool is_exclusive(const Testbed& testbed) { return testbed.machine.gpu && testbed.machine.gpu->exclusive; }

void end_together(GpuProcesses& processes) {
  for_each_parallel(processes.size(), static_cast<int>(processes.size()),
                    [&](std::size_t index) { processes[index].reset(); });
}

}  // namespace

GpuPool::~GpuPool() {
  end_together(idle_);
  std::unique_lock lock(mutex_);
  ending_ = true;
  asked_.notify_one();
  lock.unlock();
  if (starter_.joinable()) starter_.join();
}

std::unique_ptr<GpuProcess> GpuPool::take(const Testbed& testbed, const Tool& tool) {
  {
    const std::lock_guard lock(mutex_);
    const auto found =
        std::find_if(idle_.rbegin(), idle_.rend(), [&](const auto& each) { return each->tool() == tool; });
    if (found != idle_.rend()) {
      std::unique_ptr<GpuProcess> process = std::move(*found);
      idle_.erase(std::next(found).base());
      return process;
    }
  }
  return start(testbed, tool);
}

void GpuPool::give_back(const Testbed& testbed, std::unique_ptr<GpuProcess> process) {
  if (is_exclusive(testbed)) return;
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(process));
}

void GpuPool::start_ahead(const Testbed& testbed, const Tool& tool, int count) {
  if (is_exclusive(testbed)) return;
  GpuProcesses ready;
  while (std::ssize(ready) < count) ready.push_back(take(testbed, tool));
  for (; !ready.empty(); ready.pop_back()) give_back(testbed, std::move(ready.back()));
}

int GpuPool::settle() {
  const std::lock_guard lock(mutex_);
  GpuProcesses others = std::exchange(idle_, {});
  for (auto process = others.rbegin(); process != others.rend() && idle_.size() < needed_for_timing; ++process) {
    if (!(*process)->tool().empty()) continue;
    (*process)->await_start(opening_seconds);
    idle_.insert(idle_.begin(), std::move(*process));
  }
  end_together(others);
  return static_cast<int>(idle_.size());
}

const Presence& GpuPool::presence(const Testbed& testbed) {
  std::call_once(announced_, [&] { presence_.emplace("gpu-" + testbed.machine.gpu.value_or(Gpu{}).bus_id); });
  return *presence_;
}

std::unique_ptr<GpuProcess> GpuPool::start(const Testbed& testbed, const Tool& tool) {
  presence(testbed);
  std::unique_lock lock(mutex_);
  if (!starter_.joinable()) starter_ = std::thread([this] { start_what_is_asked(); });
  auto started = starts_.emplace_back([&] { return std::make_unique<GpuProcess>(testbed, tool); }).get_future();
  asked_.notify_one();
  lock.unlock();
  return started.get();
}

void GpuPool::start_what_is_asked() {
  for (;;) {
    std::unique_lock lock(mutex_);
    asked_.wait(lock, [&] { return ending_ || !starts_.empty(); });
    if (starts_.empty()) return;
    auto task = std::move(starts_.front());
    starts_.pop_front();
    lock.unlock();
    task();
  }
}

}  // namespace warplab
