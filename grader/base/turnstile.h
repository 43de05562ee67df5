#pragma once
#include <condition_variable>
#include <mutex>

namespace warplab {

// A lock that several threads may hold at once. With g++ 11 and 12, std::counting_semaphore can sleep for ever.
class Turnstile {
 public:
  explicit Turnstile(int places) : free_(places) {}

  void lock() {
    std::unique_lock held(mutex_);
    freed_.wait(held, [&] { return free_ > 0; });
    --free_;
  }

  void unlock() {
    const std::lock_guard held(mutex_);
    ++free_;
    freed_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable freed_;
  int free_;
};

}  // namespace warplab
