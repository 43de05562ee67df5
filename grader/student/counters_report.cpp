#include "grader/student/counters_report.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "common/text.h"
#include "grader/base/grader_error.h"

namespace warplab {
namespace {

using Fields = std::vector<std::string_view>;

// Those of one kind, without the field that names it. See emulator/checks/counters.h.
std::vector<Fields> records_of(std::string_view report, std::string_view kind, std::size_t fields) {
  std::vector<Fields> records;
  for (const std::string_view line : split(report, '\n')) {
    const Fields all = split(line, '\t');
    if (all.empty() || all.front() != kind) continue;
    if (all.size() != fields + 1) throw GraderError("the emulator's counters are damaged");
    records.emplace_back(all.begin() + 1, all.end());
  }
  return records;
}

std::uint64_t count_in(std::string_view field) { return leading_number<std::uint64_t>(field); }

Traffic traffic_named(std::string_view name) {
  const auto* const found = std::find(traffic_names.begin(), traffic_names.end(), name);
  if (found == traffic_names.end()) throw GraderError("the emulator's counters are damaged");
  return static_cast<Traffic>(found - traffic_names.begin());
}

// Such as sm_80.
std::string target_of(const std::filesystem::path& ptx) {
  const std::string text = read_file(ptx);
  const std::string_view targets = between(text, "\n.target ", "\n");
  return std::string(trim(targets.substr(0, targets.find(','))));
}

int number_before(std::string_view text, std::string_view label) {
  const std::size_t end = text.find(label);
  return end == std::string_view::npos ? 0 : leading_number(text.substr(text.rfind(' ', end - 1) + 1));
}

}  // namespace

KernelProfile read_counters(std::string_view report, const PlaceFinder& place_of) {
  std::map<std::string_view, Place> places;
  const auto place_at = [&](std::string_view location) {
    if (!places.contains(location)) places[location] = place_of(location).value_or(Place{"", 0, "(in a library)"});
    return places[location];
  };
  std::map<std::tuple<std::string, int, Traffic>, LineTraffic> lines;
  for (const Fields& record : records_of(report, "traffic", 6)) {
    const LineTraffic none{place_at(record[0]), traffic_named(record[1])};
    LineTraffic& line = lines.try_emplace({none.place.file, none.place.line, none.kind}, none).first->second;
    line.requests += count_in(record[2]);
    line.cost += count_in(record[3]);
    line.ideal += count_in(record[4]);
    line.bytes += count_in(record[5]);
  }
  std::map<std::tuple<std::string_view, std::string, int>, LineCode> code;
  for (const Fields& record : records_of(report, "instruction", 4)) {
    const LineCode none{to_utf8(record[1]), place_at(record[0])};
    code.try_emplace({record[1], none.place.file, none.place.line}, none)
        .first->second.instructions.push_back({to_utf8(record[3]), count_in(record[2])});
  }
  KernelProfile profile;
  for (const auto& entry : lines) profile.lines.push_back(entry.second);
  for (const auto& entry : code) profile.code.push_back(entry.second);
  for (const Fields& record : records_of(report, "footprint", 1)) profile.least_bytes = count_in(record[0]);
  return profile;
}

void add_resources(KernelProfile& profile, std::string_view report, const BuildFolder& build_folder,
                   const std::filesystem::path& ptx) {
  const Installation& installation = build_folder.installation();
  if (emulator_compiler(installation) != CudaCompiler::nvcc) return;
  const std::string architecture = target_of(ptx);
  profile.architecture = architecture;
  const std::string usage =
      build_folder.run_tool({installation.nvcc, "-arch=" + architecture, "--cubin", "--resource-usage", ptx}).output;
  for (const Fields& launch : records_of(report, "launch", 4)) {
    const std::string heading = "Compiling entry function '";
    const std::string_view entry = between(usage, heading + std::string(launch[0]) + "'", heading);
    if (entry.empty()) continue;
    KernelResources kernel{to_utf8(launch[1]),
                           leading_number(launch[2]),
                           number_before(entry, " registers"),
                           number_before(entry, " bytes smem") + leading_number(launch[3]),
                           number_before(entry, " bytes spill stores"),
                           number_before(entry, " bytes stack frame")};
    kernel.occupancy = occupancy_of(kernel, leading_number(between(architecture, "_", "a")));
    profile.kernels.push_back(kernel);
  }
}

std::optional<double> occupancy_of(const KernelResources& kernel, int capability) {
  struct Multiprocessor {
    int warps;
    int blocks;
    int shared_kib;
  };
  static const std::map<int, Multiprocessor> limits{
      {75, {32, 16, 64}}, {80, {64, 32, 164}}, {86, {48, 16, 100}}, {89, {48, 24, 100}}, {90, {64, 32, 228}}};
  if (!limits.contains(capability) || kernel.registers == 0) return std::nullopt;
  const Multiprocessor& most = limits.at(capability);
  const int warps = (kernel.threads + 31) / 32;
  // Each of four parts has 16,384 registers, which a warp gets 256 at a time.
  const int warps_by_registers = 4 * (16384 / ((kernel.registers + 7) / 8 * 256));
  const int shared_bytes = kernel.shared_bytes + (capability >= 80 ? 1024 : 0);
  const int blocks = std::min({most.blocks, most.warps / warps, warps_by_registers / warps,
                               most.shared_kib * 1024 / std::max(shared_bytes, 1)});
  return static_cast<double>(blocks * warps) / most.warps;
}

}  // namespace warplab
