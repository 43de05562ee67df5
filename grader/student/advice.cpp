#include "grader/student/advice.h"

#include <fmt/format.h>

#include <algorithm>

namespace warplab {
namespace {

constexpr double telling_share = 0.2;

// A wavefront is one pass through the L1 cache. It serves each bank of shared memory once, or at best four sectors.
double wavefronts(const LineTraffic& line, std::uint64_t cost) {
  return line.shared() ? static_cast<double>(cost) : line.global() ? std::max<double>(line.requests, 0.25 * cost) : 0;
}

template <class Measure>
const LineTraffic& worst(const KernelProfile& profile, Measure measure) {
  return *std::max_element(
      profile.lines.begin(), profile.lines.end(),
      [&](const LineTraffic& left, const LineTraffic& right) { return measure(left) < measure(right); });
}

std::string advice_on_waste(const LineTraffic& line) {
  const char* const advice =
      line.global()
          ? "let neighbouring threads (threadIdx.x) use neighbouring addresses, so that their accesses coalesce."
      : line.atomic()
          ? "the lanes' atomic operations meet in the same banks: spread them over several copies of the array."
          : "avoid the bank conflicts: pad the tile's rows, or swap its indices.";
  return fmt::format("on line {}, {}", line.place.line, advice);
}

}  // namespace

std::string advice_on(const KernelProfile& profile, bool host_pointers) {
  if (host_pointers)
    return "look at the copies before the kernel: here they take most of the time. warplab hint says more.";
  double all_wavefronts = 0;
  double bytes = 0;
  double requests = 0;
  double all_sectors = 0;
  for (const LineTraffic& line : profile.lines) {
    all_wavefronts += wavefronts(line, line.cost);
    all_sectors += line.global() ? static_cast<double>(line.cost) : 0;
    if (line.branch() || line.atomic()) continue;  // an atomic operation cannot be widened or done in registers
    bytes += static_cast<double>(line.bytes);
    requests += static_cast<double>(line.requests);
  }
  if (all_wavefronts == 0) return "no kernel touches memory.";
  const auto contention = [](const LineTraffic& line) {
    return line.kind == Traffic::global_atomic ? static_cast<double>(line.bytes) : 0;
  };
  if (const LineTraffic& line = worst(profile, contention); contention(line) > telling_share * bytes) {
    return fmt::format(
        "on line {}, make fewer atomic operations in global memory: combine a block's in registers or shared memory "
        "first.",
        line.place.line);
  }
  const auto waste = [](const LineTraffic& line) { return wavefronts(line, line.cost) - wavefronts(line, line.ideal); };
  if (const LineTraffic& line = worst(profile, waste); waste(line) > telling_share * all_wavefronts)
    return advice_on_waste(line);
  for (const KernelResources& kernel : profile.kernels) {
    if (kernel.spilled_bytes > 0)
      return fmt::format("keep fewer values alive in {}: its registers spill into local memory.", kernel.name);
  }
  const auto splits = [](const LineTraffic& line) { return line.branch() ? static_cast<double>(line.cost) : 0; };
  if (const LineTraffic& line = worst(profile, splits); splits(line) > telling_share * requests) {
    return fmt::format("on line {}, avoid warp divergence: let all the threads of a warp take the same path.",
                       line.place.line);
  }
  const double reuse = bytes / static_cast<double>(std::max<std::uint64_t>(profile.least_bytes, 1));
  const LineTraffic& busiest =
      worst(profile, [](const LineTraffic& line) { return line.atomic() ? 0 : wavefronts(line, line.cost); });
  if (reuse > 8) {
    return fmt::format(
        "let each thread compute more outputs from values in its registers (register tiling). The threads ask for "
        "{:.0f}× the least "
        "bytes, above all on line {}.",
        reuse, busiest.place.line);
  }
  // Where few lanes are at work, uncoalesced requests take no more wavefronts, but still move far more sectors.
  const auto spare_sectors = [](const LineTraffic& line) {
    return line.global() ? static_cast<double>(line.cost) - static_cast<double>(line.ideal) : 0;
  };
  if (const LineTraffic& line = worst(profile, spare_sectors); 2 * spare_sectors(line) > all_sectors)
    return advice_on_waste(line);
  if (bytes < requests * 32 * 8)
    return fmt::format(
        "move more bytes with each instruction, starting on line {}: a thread can load 16 at once, with a vectorised "
        "load such as int4.",
        busiest.place.line);
  return "nothing in its use of memory stands out. bench shows how near the ceiling it is.";
}

std::string advice_on(const CpuProfile& profile, bool vectors_allowed) {
  if (profile.loops.empty()) return "no loop of yours was found in the machine code.";
  const auto weight = [&](const Loop& loop) { return std::pair(vectors_allowed ? loop.packed : 0, loop.instructions); };
  const Loop& loop =
      *std::max_element(profile.loops.begin(), profile.loops.end(),
                        [&](const Loop& left, const Loop& right) { return weight(left) < weight(right); });
  if (vectors_allowed && loop.packed == 0)
    return fmt::format("no innermost loop is vector code; start with that of line {}.", loop.place.line);
  if (vectors_allowed && 2 * loop.packed < loop.instructions) {
    return fmt::format(
        "in the loop of line {}, only {} of {} instructions are vector arithmetic. Do its loading and widening once, "
        "outside it.",
        loop.place.line, loop.packed, loop.instructions);
  }
  return fmt::format("the loop of line {} does the work, so find a way with fewer multiplies. warplab hint has some.",
                     loop.place.line);
}

}  // namespace warplab
