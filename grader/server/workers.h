// Takes attempts from the queue, and has a process or a Slurm job run each.
#pragma once
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "grader/base/background.h"
#include "grader/machine/testbed.h"
#include "grader/server/job_files.h"
#include "grader/server/service.h"

namespace warplab::server {

class Workers {
 public:
  // A place for one job at a time: a GPU, some cores, or a Slurm job.
  struct Slot {
    std::string name;
    std::optional<std::string> gpu{};  // as in CUDA_VISIBLE_DEVICES
    bool is_busy = false;
    std::optional<std::int64_t> attempt{};
    std::filesystem::path job{};
    std::optional<std::string> disturbance{};  // of its GPU, when it was last idle
  };

  // Puts back what was running when an earlier server ended, and starts.
  Workers(Service& service, const Testbed& testbed);

  std::vector<Slot> slots() const;
  std::optional<std::string> progress_of(std::int64_t attempt) const;

  // No job starts until `resume`. Returns true once none runs.
  bool pause();
  void resume();

 private:
  void serve(std::size_t index, StopToken stop);
  bool set_busy(std::size_t index, bool busy);
  void grade(std::size_t index, const Ticket& ticket, StopToken stop);
  JsonValue run(std::size_t index, const WorkOrder& order, const Classroom& classroom, StopToken stop);
  void look_at_gpu(std::size_t index, StopToken stop);
  bool has_room();
  void persist(const std::function<void()>& write, StopToken stop);

  Service& service_;
  const Testbed& testbed_;
  mutable std::mutex mutex_;
  std::vector<Slot> slots_;
  bool paused_ = false;
  std::list<Background> threads_;
};

}  // namespace warplab::server
