#include "grader/machine/leases.h"

#include <sched.h>

#include <algorithm>

namespace warplab {
namespace {

std::string core_lease_name(int core) { return "core-" + std::to_string(core); }

// Returns the cores, and adds their leases.
std::vector<int> lease_cores(std::size_t count, const Testbed& testbed, std::vector<Lease>& leases) {
  // Start at the core that the scheduler chose for us, which is the likeliest to be free.
  std::vector<int> allowed = allowed_cores();
  std::rotate(allowed.begin(), std::find(allowed.begin(), allowed.end(), sched_getcpu()), allowed.end());
  count = std::min(count, allowed.size());
  std::vector<int> cores;
  for (const int core : allowed) {
    std::optional<Lease> lease = Lease::if_free(core_lease_name(core));
    if (!lease) continue;
    leases.push_back(std::move(*lease));
    cores.push_back(core);
    if (cores.size() == count) return cores;
  }
  // All wait for cores in rising order, so no two can wait for each other.
  leases.clear();
  allowed.resize(count);
  std::sort(allowed.begin(), allowed.end());
  for (const int core : allowed)
    leases.emplace_back(core_lease_name(core), Lease::Mode::exclusive,
                        Lease::Waiting{"a core", testbed.on_wait, testbed.stop});
  return allowed;
}

}  // namespace

Lease lease_gpu(const Testbed& testbed, Lease::Mode mode) {
  const Gpu gpu = testbed.machine.gpu.value_or(Gpu{});
  testbed.gpu_pool->presence(testbed);
  return {
      "gpu-" + gpu.bus_id, gpu.exclusive ? Lease::Mode::exclusive : mode, {"the GPU", testbed.on_wait, testbed.stop}};
}

TimingLease::TimingLease(const Lab& lab, const Testbed& testbed) {
  if (lab.cuda()) {
    leases_.push_back(lease_gpu(testbed, Lease::Mode::exclusive));
  } else {
    pinning_.emplace(lease_cores(lab.settings.threads, testbed, leases_));
  }
}

}  // namespace warplab
