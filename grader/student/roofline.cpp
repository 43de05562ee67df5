#include "grader/student/roofline.h"

#include "grader/student/kernels.h"

namespace warplab {
namespace {

std::optional<Roofline> roofs_of(const Gpu& gpu) {
  if (gpu.clock_khz <= 0 || gpu.memory_clock_khz <= 0 || gpu.memory_bus_bits <= 0) return std::nullopt;
  // From the CUDA Programming Guide's table of instruction throughput.
  const bool has_half_as_many = gpu.capability == 60 || (gpu.capability >= 70 && gpu.capability <= 80);
  const int lanes = has_half_as_many ? 64 : 128;
  // A lane multiplies and adds in each cycle, and the memory's bus carries data twice in each.
  return Roofline{gpu.name, 2e-6 * lanes * gpu.multiprocessors * gpu.clock_khz,
                  2e-6 * gpu.memory_clock_khz * gpu.memory_bus_bits / 8};
}

}  // namespace

std::optional<Roofline> roofline_of(const Lab& lab, const KernelProfile& profile, const Machine& machine,
                                    std::optional<double> us) {
  if (profile.operations <= 0 || profile.sector_bytes() <= 0) return std::nullopt;
  double operations = 0;
  double bytes = 0;
  for (const Case& ranked : lab.problem->ranked_cases(lab.settings.parameters, 0)) {
    operations += ranked.operations;
    bytes += static_cast<double>(least_bytes(ranked.call));
  }
  const std::optional<Roofline> own = machine.gpu ? roofs_of(*machine.gpu) : std::nullopt;
  Roofline roofline = own.value_or(Roofline{"a T4 as an example", 8100, 320});
  roofline.uncached_intensity = profile.operations / profile.sector_bytes();
  roofline.cached_intensity = operations / bytes;
  if (own && us && *us > 0) roofline.measured_operations = 1e-3 * operations / *us;
  return roofline;
}

}  // namespace warplab
