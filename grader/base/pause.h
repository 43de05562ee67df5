#pragma once
#include <algorithm>
#include <thread>

#include "grader/base/clock.h"
#include "grader/base/stop_token.h"

namespace warplab {

// Sleeps. Throws Interrupted soon after `stop` asks for it.
inline void pause_for(double seconds, StopToken stop) {
  for (const Deadline end = in_seconds(seconds); Clock::now() < end;) {
    std::this_thread::sleep_until(std::min(end, in_seconds(0.05)));
    stop.throw_if_stopped();
  }
}

}  // namespace warplab
