#include "grader/timing/quick_timing.h"

#include "grader/base/clock.h"
#include "grader/machine/leases.h"
#include "grader/timing/statistics.h"

namespace warplab {
namespace {

constexpr std::size_t least_calls = 3;
constexpr std::size_t most_calls = 50;
constexpr double enough_seconds = 2;

}  // namespace

Estimate time_quickly(const Lab& lab, const Program& program, const Seed& seed) {
  const TimingLease lease(lab, program.testbed());
  Timer timer(lab, program, seed, OutputCheck::samples);
  timer.warm_up();
  const Deadline enough = in_seconds(enough_seconds);
  std::vector<double> times;
  while (times.size() < least_calls || (times.size() < most_calls && Clock::now() < enough)) {
    const CallTime time = timer.time_call();
    // The judge's clock would add the round trip to the runner, which is more than a small size takes on the CPU.
    times.push_back(lab.cuda() ? time.us : time.busy_us);
  }
  timer.close();
  return estimate_median(times);
}

}  // namespace warplab
