#pragma once
#include <poll.h>

#include "grader/base/clock.h"

namespace warplab {

// Waits without sleeping. Waking from a sleep can take 0.1 ms, and longer after a longer sleep.
inline void spin_for_input(int descriptor, double seconds) {
  const Deadline deadline = in_seconds(seconds);
  pollfd watched{descriptor, POLLIN, 0};
  while (poll(&watched, 1, 0) == 0 && Clock::now() < deadline) continue;
}

}  // namespace warplab
