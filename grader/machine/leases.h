// What timing and checking hold, so that the processes of one machine do not disturb each other's times.
#pragma once
#include <optional>
#include <vector>

#include "grader/base/cores.h"
#include "grader/base/lease.h"
#include "grader/machine/testbed.h"
#include "grader/model/lab.h"

namespace warplab {

// Checks share the testbed's GPU, and timing has it alone.
Lease lease_gpu(const Testbed& testbed, Lease::Mode mode);

// Has the lab's GPU alone or, for a CPU lab, as many cores as it has threads, and pins this thread to those.
class TimingLease {
 public:
  TimingLease(const Lab& lab, const Testbed& testbed);

 private:
  std::vector<Lease> leases_;
  std::optional<Pinning> pinning_;
};

}  // namespace warplab
