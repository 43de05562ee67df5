#include "grader/base/parallel.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace warplab {
namespace {

// No task waits for another to end: the pool grows instead.
class ThreadPool {
 public:
  ThreadPool() = default;
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool() {
    std::unique_lock lock(mutex_);
    ending_ = true;
    lock.unlock();
    asked_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  std::future<void> start(const std::function<void()>& work) {
    std::unique_lock lock(mutex_);
    if (threads_.size() == busy_ + tasks_.size()) threads_.emplace_back([this] { serve(); });
    std::future<void> done = tasks_.emplace_back(work).get_future();
    lock.unlock();
    asked_.notify_one();
    return done;
  }

 private:
  void serve() {
    for (std::unique_lock lock(mutex_);; --busy_) {
      asked_.wait(lock, [&] { return ending_ || !tasks_.empty(); });
      if (tasks_.empty()) return;
      std::packaged_task<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
      ++busy_;
      lock.unlock();
      task();
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable asked_;
  std::deque<std::packaged_task<void()>> tasks_;
  std::vector<std::thread> threads_;
  std::size_t busy_ = 0;
  bool ending_ = false;
};

}  // namespace

void for_each_parallel(std::size_t count, int workers, const std::function<void(std::size_t)>& job, Threads threads) {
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
  static ThreadPool kept;
  std::exception_ptr no_thread;
  try {
    for (auto& worker : running)
      worker = threads == Threads::kept ? kept.start(work) : std::async(std::launch::async, work);
  } catch (const std::system_error&) {
    no_thread = std::current_exception();
  }
  // The workers use this function's variables, so nothing is thrown until all have ended.
  for (const auto& worker : running) {
    if (worker.valid()) worker.wait();
  }
  if (no_thread) std::rethrow_exception(no_thread);
  for (auto& worker : running) worker.get();
}

}  // namespace warplab
