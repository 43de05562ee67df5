#include "grader/machine/gpu_health.h"

#include "common/text.h"
#include "grader/base/process.h"
#include "grader/config/installation.h"

namespace warplab {

void require_working_gpu(const Testbed& testbed, const Limits& limits) {
  // The driver may still be clearing up after the last process.
  for (int attempt = 0; attempt < 2; ++attempt) {
    if (run_to_end({{testbed.installation.programs / "known_good"}}, testbed.stop, limits.call_seconds).succeeded())
      return;
  }
  throw GraderError("the GPU does not run a known-good program; reset it, and grade again to finish");
}

std::optional<std::string> gpu_disturbance(const Testbed& testbed) {
  // NVML's reasons: a slowdown by the hardware, heat (two), and the power brake. The power cap is a card's normal
  // state.
  constexpr unsigned long long throttling = 0x8 | 0x20 | 0x40 | 0x80;
  const int own_processes = testbed.gpu_pool->settle();
  // Another warplab keeps the GPU open while it waits for its lease, so the count of processes then says nothing.
  const Presence& presence = testbed.gpu_pool->presence(testbed);
  const bool had_company = presence.has_company();
  const std::string answer =
      run_to_end({{testbed.installation.programs / "gpu_probe", testbed.machine.gpu->bus_id}}, testbed.stop, 30).output;
  const bool alone = !had_company && !presence.has_company();
  if (alone && leading_number(between(answer, "processes=", "\n")) > own_processes)
    return "another process used the GPU";
  const auto reasons = leading_number<unsigned long long>(between(answer, "clock_reasons=", "\n"));
  if ((reasons & throttling) != 0) return "the GPU was throttled";
  return std::nullopt;
}

}  // namespace warplab
