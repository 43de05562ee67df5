#include "grader/base/parallel.h"

#include <atomic>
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
