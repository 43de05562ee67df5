#include <fmt/format.h>

#include "common/text.h"
#include "grader/check/sanitizer_logs.h"

namespace warplab {
namespace {

constexpr std::string_view margin = "========= ";

// A headline, and the indented lines below it.
std::vector<std::string> reports_in(std::string_view log) {
  std::vector<std::string> reports;
  for (std::string_view line : split(log, '\n')) {
    if (!line.starts_with(margin) || trim(line.substr(margin.size())).empty()) continue;
    line.remove_prefix(margin.size());
    if (!line.starts_with(' ') || reports.empty()) reports.emplace_back();
    reports.back().append(trim(line)).append("\n");
  }
  return reports;
}

// Lines that name code end in " in FILE:LINE", and a race's perhaps in a count after that.
std::optional<Place> place_in(std::string_view line, const Source& source) {
  const std::size_t at = line.rfind(" in ");
  return at == std::string_view::npos ? std::nullopt : source.place(line.substr(at + 4));
}

std::vector<Place> first_place(std::string_view report, const Source& source) {
  for (const std::string_view line : split(report, '\n')) {
    if (auto place = place_in(line, source)) {
      const std::string thread(between(report, "\nby thread ", "\n"));
      if (!thread.empty()) place->remark = "by thread " + replace_all(thread, " in block", " of block");
      return {*place};
    }
  }
  return {};
}

bool is_host_memory(std::uint64_t address, std::string_view memory_map) {
  for (const std::string_view line : split(memory_map, '\n')) {
    const bool inside = address >= leading_number<std::uint64_t>(line, 16) &&
                        address < leading_number<std::uint64_t>(between(line, "-", " "), 16);
    if (inside) return contains(line, " r") && !contains(line, "/dev/");
  }
  return false;
}

Finding bad_access(const std::string& report, std::string_view memory_map) {
  const std::string space(between(report, "__", "__"));
  const std::string access =
      fmt::format("a {} of {} in {} memory", contains(between(report, "", "\n"), " read ") ? "read" : "write",
                  between(report, "of size ", "\n"), space);
  if (contains(report, " is misaligned")) {
    return {Kind::misaligned, access + " is not aligned to its size",
            "check the pointer before you cast it to a vector."};
  }
  const std::string_view outside = between(report, "\nA", "\n");  // "Address 0x… is out of bounds", or "Access to 0x…"
  if (space == "global" && is_host_memory(leading_number<std::uint64_t>(between(outside, "0x", " "), 16), memory_map)) {
    return {Kind::host_pointer, "a kernel used a host pointer", "copy the data to the device, and pass that pointer."};
  }
  const std::string_view nearest = between(report, "\nand is ", "\n");
  const std::string_view size = between(nearest, "of size ", "\n");
  const char* const side = contains(nearest, " before ") ? "before the start" : "past the end";
  return {Kind::out_of_bounds,
          access + (size.empty() ? " is out of bounds" : fmt::format(" lies {} of a buffer of {}", side, size))};
}

Finding race(const std::string& report, const Source& source) {
  Finding finding{Kind::race, "two threads use one cell of shared memory with no barrier between",
                  "a __syncthreads() is missing between these lines."};
  for (const std::string_view line : split(report, '\n')) {
    auto place = place_in(line, source);
    if (!place || finding.places.size() == 2) continue;
    place->remark = contains(line, "Write access") ? "written here" : "read here";
    finding.places.push_back(*place);
  }
  return finding;
}

std::optional<Finding> describe(const std::string& report, const Source& source, std::string_view memory_map) {
  const std::string headline = report.substr(0, report.find('\n'));
  if (contains(headline, "Race reported")) return race(report, source);
  Finding finding;
  if (headline.starts_with("Invalid __")) {
    finding = bad_access(report, memory_map);
  } else if (headline.starts_with("Misaligned") || headline.starts_with("Out-of-range")) {
    finding = {headline.starts_with('M') ? Kind::misaligned : Kind::out_of_bounds, lower_case(headline)};
  } else if (headline.starts_with("Barrier error")) {
    finding = {Kind::divergent_barrier, "not all threads reach this barrier", "move it out of the branch."};
  } else if (headline.starts_with("Uninitialized __")) {
    finding = {Kind::uninitialized_read, "a kernel read global memory that nothing has written"};
    finding.severity = Severity::warning;
  } else {
    return std::nullopt;
  }
  finding.places = first_place(report, source);
  return finding;
}

}  // namespace

Findings read_gpu_sanitizer_log(std::string_view log, const Source& source, std::string_view memory_map) {
  Findings findings;
  for (const std::string& report : reports_in(to_utf8(log))) {
    if (const auto finding = describe(report, source, memory_map)) add_new(findings, {*finding});
  }
  return findings;
}

}  // namespace warplab
