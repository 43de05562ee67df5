#include "grader/report/profile_text.h"

#include <fmt/format.h>

#include <utility>

#include "common/text.h"
#include "grader/report/terminal.h"
#include "grader/report/wording.h"

namespace warplab {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string measure_text(const LineTraffic& line) {
  const auto each = [&](std::uint64_t count) {
    return static_cast<double>(count) / static_cast<double>(line.requests);
  };
  if (line.branch()) return fmt::format("{:.0f}% divergent: the warp takes both paths", 100 * each(line.cost));
  const char* const remark = each(line.cost) < 1.5 * each(line.ideal) ? ""
                             : line.global()                          ? ": uncoalesced"
                                                                      : ": bank conflicts";
  return fmt::format("{:.1f} {} each, ideally {:.1f}{}", each(line.cost), line.global() ? "sectors" : "wavefronts",
                     each(line.ideal), remark);
}

std::string heading(const Place& place) {
  if (place.line == 0) return place.text + "\n";
  return printable(fmt::format("{}:{}: {}\n", place.file, place.line, trim(place.text)));
}

std::string code_text(const std::vector<LineCode>& code) {
  std::string text;
  std::string kernel;
  for (const LineCode& line : code) {
    if (std::exchange(kernel, line.kernel) != line.kernel)
      text += printable(fmt::format("{}The PTX of {}, and how often a warp has executed each instruction\n\n",
                                    text.empty() ? "" : "\n", kernel));
    text += heading(line.place);
    for (const LineCode::Instruction& instruction : line.instructions)
      text += printable(fmt::format("  {:>8} × {}\n", instruction.executions, instruction.text));
  }
  return text.empty() ? "" : text + "\n";
}

std::string resources_text(const KernelProfile& profile) {
  if (!profile.architecture) return "With the CUDA Toolkit, registers and occupancy would be shown too.\n";
  Rows rows{
      {"kernel, for " + *profile.architecture, "threads", "registers", "spilled", "local", "shared", "occupancy"}};
  for (const KernelResources& kernel : profile.kernels) {
    rows.push_back({kernel.name, std::to_string(kernel.threads), std::to_string(kernel.registers),
                    fmt::format("{} B", kernel.spilled_bytes), fmt::format("{} B", kernel.stack_bytes),
                    fmt::format("{} B", kernel.shared_bytes),
                    kernel.occupancy ? fmt::format("{:.0f}%", 100 * *kernel.occupancy) : "unknown"});
  }
  return table_text(rows);
}

}  // namespace

std::string profile_text(const KernelProfile& profile) {
  std::string text =
      code_text(profile.code) + fmt::format("The warps' requests in the emulator, for {}\n\n", profile.cases);
  std::string last_heading;
  for (const LineTraffic& line : profile.lines) {
    if (line.branch() && line.cost == 0) continue;
    if (std::exchange(last_heading, heading(line.place)) != heading(line.place)) text += last_heading;
    text +=
        fmt::format("  {:>8} × {:<13} {}\n", line.requests,
                    replace_all(traffic_names.at(static_cast<std::size_t>(line.kind)), "_", " "), measure_text(line));
  }
  const double moved = profile.sector_bytes();
  const auto least = static_cast<double>(profile.least_bytes);
  if (least == 0) return text + "\n" + resources_text(profile);
  text += fmt::format(
      "\nGlobal memory: {:.0f} KiB of sectors, {:.1f}× the least possible {:.0f} KiB. Caches serve some of the "
      "repeats.\n\n",
      moved / 1024, moved / least, least / 1024);
  return text + resources_text(profile);
}

std::string profile_text(const CpuProfile& profile, const Timing& timing) {
  std::string text = "The innermost loops of the machine code\n\n";
  for (const Loop& loop : profile.loops) {
    text += heading(loop.place) +
            fmt::format("  {} instructions, {}\n", loop.instructions,
                        loop.packed == 0 ? "scalar"
                                         : fmt::format("{} of them {}-bit vector arithmetic", loop.packed, loop.bits));
  }
  // A unit such as MPixel/s.
  const double each_second = timing.rate * (timing.unit.starts_with('M')   ? 1e6
                                            : timing.unit.starts_with('G') ? 1e9
                                                                           : 1);
  const std::string item =
      lower_case(timing.unit.substr(0, timing.unit.find('/')).substr(each_second == timing.rate ? 0 : 1));
  return text + fmt::format("\nA call takes {}: {:.1f} cycles per {}, at the {:.1f} GHz measured here.\n",
                            duration_text(timing.us.median), 1e9 * profile.gigahertz / each_second, item,
                            profile.gigahertz);
}

}  // namespace warplab
