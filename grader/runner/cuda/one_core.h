#pragma once
#include <sched.h>

#include <cstdlib>
#include <filesystem>

namespace warplab {

// CUPTI hands each reading over from a thread of its own. That takes a third of the time if no other core must wake.
// A refusal costs only speed.
inline void keep_threads_on_this_core() {
  const int core = sched_getcpu();
  if (core < 0) return;
  cpu_set_t set{};
  CPU_SET(core, &set);
  std::error_code failure;
  std::filesystem::directory_iterator thread("/proc/self/task", failure);
  for (; !failure && thread != std::filesystem::directory_iterator(); thread.increment(failure)) {
    sched_setaffinity(static_cast<pid_t>(std::strtol(thread->path().filename().c_str(), nullptr, 10)), sizeof set,
                      &set);
  }
}

}  // namespace warplab
