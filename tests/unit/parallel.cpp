#include "grader/base/parallel.h"

#include <atomic>
#include <latch>
#include <stdexcept>
#include <thread>

#include "grader/base/turnstile.h"
#include "tests/support/catch.h"

using namespace warplab;

TEST_CASE("A turnstile lets every thread through, and no more at once than it has places") {
  Turnstile turnstile(3);
  std::atomic<int> inside{0};
  std::atomic<int> crowded{0};
  std::atomic<int> through{0};
  for_each_parallel(40, 10, [&](std::size_t /*index*/) {
    const std::lock_guard turn(turnstile);
    if (++inside > 3) ++crowded;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    --inside;
    ++through;
  });
  CHECK(through == 40);
  CHECK(crowded == 0);
}

TEST_CASE("Kept threads all work at once, however often they are used") {
  for (int use = 0; use < 50; ++use) {
    const int workers = 2 + use % 5;
    std::latch all_started(workers);
    std::atomic<int> sum{0};
    const auto job = [&](std::size_t index) {
      all_started.arrive_and_wait();
      sum += static_cast<int>(index) + 1;
    };
    for_each_parallel(workers, workers, job, Threads::kept);
    CHECK(sum == workers * (workers + 1) / 2);
  }
}

TEST_CASE("A job's exception is rethrown only when the other jobs have ended") {
  const Threads threads = GENERATE(Threads::fresh, Threads::kept);
  std::latch all_started(4);
  std::atomic<int> ended{0};
  const auto job = [&](std::size_t index) {
    all_started.arrive_and_wait();
    if (index == 0) throw std::runtime_error("the first fails");
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    ++ended;
  };
  CHECK_THROWS_AS(for_each_parallel(4, 4, job, threads), std::runtime_error);
  CHECK(ended == 3);
}
