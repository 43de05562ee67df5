#include "grader/student/kernels.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.h"
#include "grader/check/cases.h"
#include "grader/compile/emulated/build.h"
#include "grader/compile/lines.h"
#include "grader/compile/steps.h"
#include "grader/config/installation.h"

namespace warplab {
namespace {

constexpr double trace_seconds = 300;

using Rows = std::vector<std::vector<std::string>>;

std::uint64_t number(const std::string& text) { return leading_number<std::uint64_t>(text); }

Rows run_traced(const Lab& lab, const Program& program, KernelProfile& profile) {
  Runner runner(lab, program);
  runner.trace();
  const std::vector<Case> cases = explained_cases(lab);
  for (const Case& each : cases) {
    const Trial trial = run_trial(runner, lab, each.name, Contents(each.call, 0), trace_seconds);
    if (const Finding* const error = first_error(trial.faults))
      throw GraderError(fmt::format("it fails in case {}: {}", each.name, error->message));
    profile.least_bytes += least_bytes(each.call);
    profile.operations += each.operations;
  }
  profile.cases = names_of(cases);
  const std::string text = read_file(program.build_folder->path("trace.txt"));
  Rows rows;
  for (const std::string_view line : split(text, '\n')) rows.push_back(words(line));
  return rows;
}

// The compiler turns ?:, min and max into selections, which split no warp.
bool has_branch(const std::string& line) {
  const std::vector<std::string> tokens = words(replace_all(replace_all(line, "(", " "), "}", " "));
  return std::any_of(tokens.begin(), tokens.end(), [](const std::string& word) {
    return word == "if" || word == "for" || word == "while" || word == "switch";
  });
}

Traffic traffic_named(const std::string& name) {
  const auto* const found = std::find(traffic_names.begin(), traffic_names.end(), name);
  if (found == traffic_names.end()) throw GraderError("the emulator's trace is damaged");
  return static_cast<Traffic>(found - traffic_names.begin());
}

std::vector<LineTraffic> by_line(const Program& program, Rows rows) {
  std::erase_if(rows, [](const std::vector<std::string>& row) { return row.size() != 7; });
  std::set<std::uint64_t> addresses;
  for (const auto& row : rows) addresses.insert({number(row[1]), number(row[2])});
  const std::map<std::uint64_t, Place> places = places_by_address(program, addresses);
  const std::map<std::uint64_t, Place> own = places_by_address(program, addresses, Inlined::left_out);
  std::map<std::tuple<std::string, int, std::string>, LineTraffic> lines;
  for (const auto& row : rows) {
    const Traffic kind = traffic_named(row[0]);
    auto place = places.find(number(row[1]));
    if (kind == Traffic::branch && (!own.contains(number(row[1])) || !has_branch(place->second.text))) continue;
    if (place == places.end()) place = places.find(number(row[2]));
    const Place where =
        place == places.end() ? Place{program.source().name, 0, "(in the kit's headers)"} : place->second;
    LineTraffic& line = lines.try_emplace({where.file, where.line, row[0]}, LineTraffic{where, kind}).first->second;
    line.requests += number(row[3]);
    line.cost += number(row[4]);
    line.ideal += number(row[5]);
    line.bytes += number(row[6]);
  }
  std::vector<LineTraffic> found;
  found.reserve(lines.size());
  for (const auto& entry : lines) found.push_back(entry.second);
  return found;
}

// g++ and nvcc mangle an unnamed namespace differently.
std::string kernel_name(const std::string& demangled) {
  const std::string name = replace_all(demangled, "(anonymous namespace)::", "");
  return replace_all(name.substr(0, name.find('(')), "void ", "");
}

std::string function_at(const std::vector<std::pair<std::string, Symbol>>& symbols, std::uint64_t address) {
  for (const auto& [name, symbol] : symbols) {
    if (symbol.function && address >= symbol.address && address < symbol.address + symbol.bytes) return demangle(name);
  }
  return "?";
}

int number_before(std::string_view text, std::string_view label) {
  const std::size_t end = text.find(label);
  return end == std::string_view::npos ? 0 : leading_number(text.substr(text.rfind(' ', end - 1) + 1));
}

void add_resources(KernelProfile& profile, const Lab& lab, const Program& program, const Rows& rows) {
  const BuildFolder& build_folder = *program.build_folder;
  const Testbed& testbed = program.testbed();
  const std::string report = build_folder
                                 .run_tool(Words{testbed.installation.nvcc, "-arch=" + *profile.architecture} +
                                           lab.flags + testbed.installation.cuda_flags + include_flags(lab) +
                                           Words{"--cubin", "--resource-usage", "source/" + program.source().main})
                                 .output;
  const auto symbols = read_symbols(build_folder, program.executable);
  std::map<std::string, std::string> by_kernel;
  const std::string entries = replace_all(report, "Compiling entry function '", "\f");
  for (const std::string_view entry : split(entries, '\f'))
    by_kernel[kernel_name(demangle(std::string(entry.substr(0, entry.find('\'')))))] = entry;
  for (const auto& row : rows) {
    if (row.size() != 4) continue;
    const std::string name = kernel_name(function_at(symbols, number(row[1])));
    if (!by_kernel.contains(name)) continue;
    const std::string& entry = by_kernel[name];
    KernelResources kernel{name,
                           leading_number(row[2]),
                           number_before(entry, " registers"),
                           number_before(entry, " bytes smem") + leading_number(row[3]),
                           number_before(entry, " bytes spill stores"),
                           number_before(entry, " bytes stack frame")};
    kernel.occupancy = occupancy_of(kernel, leading_number(between(*profile.architecture, "_", "a")));
    profile.kernels.push_back(kernel);
  }
}

}  // namespace

std::vector<Case> explained_cases(const Lab& lab) {
  if (lab.explained_size.empty()) return {lab.problem->small_cases(lab.settings.parameters, 0).back()};
  return lab.problem->ranked_cases({lab.explained_size, lab.settings.parameters.variants}, 0);
}

KernelProfile profile_kernels(const Lab& lab, const Source& source, const Testbed& testbed) {
  const Program program = emulated_program(lab, source, testbed, EmulatedFor::tracing);
  KernelProfile profile;
  const Rows rows = run_traced(lab, program, profile);
  profile.lines = by_line(program, rows);
  if (!testbed.machine.toolkit) return profile;
  profile.architecture = testbed.machine.architecture;
  add_resources(profile, lab, program, rows);
  return profile;
}

std::uint64_t least_bytes(const Call& call) {
  std::uint64_t bytes = 0;
  for (int index = 0; index < call.buffer_count(); ++index) {
    const Buffer& buffer = call.buffer(index);
    bytes += buffer.extent.rows * buffer.extent.columns * buffer.element_bytes();
  }
  return bytes;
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
