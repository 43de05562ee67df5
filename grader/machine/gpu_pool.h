// The GPU processes of a testbed. Opening a GPU takes a good part of a second, so a process serves file after file.
#pragma once
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <optional>
#include <thread>

#include "grader/base/lease.h"
#include "grader/machine/gpu_process.h"

namespace warplab {

// Several threads may use it at once. All of its testbeds must have the same sandbox.
class GpuPool {
 public:
  GpuPool() = default;
  GpuPool(const GpuPool&) = delete;
  GpuPool& operator=(const GpuPool&) = delete;
  ~GpuPool();

  // The process that was given back last, or else a new one.
  std::unique_ptr<GpuProcess> take(const Testbed& testbed, const Tool& tool);
  // Only for a process that holds nothing of the last file.
  void give_back(const Testbed& testbed, std::unique_ptr<GpuProcess> process);
  // Starts processes until so many are idle, so that they open the GPU while other work goes on.
  void start_ahead(const Testbed& testbed, const Tool& tool, int count = 1);
  // Ends all but those that timing needs, and returns how many of them have the GPU open. None may be in use.
  int settle();
  // From the first call on, other processes can tell that this one may have the GPU open.
  const Presence& presence(const Testbed& testbed);

 private:
  std::unique_ptr<GpuProcess> start(const Testbed& testbed, const Tool& tool);
  void start_what_is_asked();

  std::once_flag announced_;
  std::optional<Presence> presence_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<GpuProcess>> idle_;
  // A child is killed when the thread that started it ends, so one thread starts them all.
  std::thread starter_;
  std::condition_variable asked_;
  std::deque<std::packaged_task<std::unique_ptr<GpuProcess>()>> starts_;
  bool ending_ = false;
};

}  // namespace warplab
