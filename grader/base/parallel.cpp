#include "grader/base/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace warplab {

void for_each_parallel(std::size_t count, int workers, const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> next{0};
  const auto work = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) job(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  if (workers <= 1) return work();
  std::vector<std::future<void>> running(std::min<std::size_t>(workers, count));
  for (auto& worker : running) worker = std::async(std::launch::async, work);
  for (auto& worker : running) worker.get();
}

}  // namespace warplab
