#include <fmt/format.h>

#include "common/text.h"
#include "grader/check/sanitizer_logs.h"

namespace warplab {
namespace {

constexpr int vector_alignment = 16;

std::string without_addresses(std::string_view message) {
  std::vector<std::string> kept = words(message);
  std::erase_if(kept, [](const std::string& word) { return word.starts_with("0x"); });
  return join(kept, " ");
}

Finding undefined_behavior(std::string_view message) {
  Finding finding{Kind::undefined_behavior, without_addresses(message)};
  if (contains(message, "misaligned address")) {
    finding.kind = Kind::misaligned;
    if (leading_number(between(message, "requires ", " byte")) >= vector_alignment) {
      finding.hint = "use the loadu and storeu forms unless you know that the address is aligned.";
    } else {
      finding.severity = Severity::warning;
      finding.hint = "x86 allows this, but C++ does not; std::memcpy does the same safely.";
    }
  } else if (contains(message, "out of bounds") || contains(message, "insufficient space")) {
    finding.kind = Kind::out_of_bounds;
  }
  return finding;
}

Finding address_error(std::string_view name, std::string_view report) {
  if (name.starts_with("allocation-size") || name.starts_with("out-of-memory") || contains(name, "rss limit")) {
    return {Kind::out_of_memory, "an allocation went past the memory limit"};
  }
  const std::string type(name.substr(0, name.find_first_of(" :")));
  const bool write = contains(report, "\nWRITE of size");
  const int bytes = leading_number(between(report, write ? "\nWRITE of size " : "\nREAD of size ", " "));
  if (bytes == 0) return {Kind::crash, "AddressSanitizer reports " + without_addresses(name)};
  std::string where = "lies outside its array (" + type + ")";
  if (type == "use-after-poison") where = "touches the padding after a row of the output";
  if (type == "heap-buffer-overflow") {
    const std::string_view located = between(report, " is located ", "-byte region");
    const bool before = contains(located, " left ") || contains(located, " before ");
    where = fmt::format("goes {} of a buffer of {} bytes", before ? "before the start" : "past the end",
                        located.substr(located.rfind(' ') + 1));
  }
  return {Kind::out_of_bounds,
          fmt::format("a {} of {} byte{} {}", write ? "write" : "read", bytes, bytes == 1 ? "" : "s", where)};
}

}  // namespace

Findings read_cpu_sanitizer_log(std::string_view log, const Source& source) {
  Findings reports;
  for (const std::string_view line : split(log, '\n')) {
    std::string_view location;
    if (contains(line, ": runtime error: ")) {
      reports.push_back(undefined_behavior(to_utf8(between(line, ": runtime error: ", "\n"))));
      location = line.substr(0, line.find(": runtime error: "));
    } else if (contains(line, "==ERROR: AddressSanitizer: ") || contains(line, "hard rss limit")) {
      const std::string report = to_utf8(log.substr(line.data() - log.data()));
      reports.push_back(address_error(between(report, "AddressSanitizer: ", "\n"), report));
    } else if (trim(line).starts_with('#')) {
      location = line.substr(line.rfind(' ') + 1);  // a frame of the stack
    }
    const auto place = source.place(location);
    if (place && !reports.empty() && reports.back().places.empty()) reports.back().places = {*place};
  }
  Findings findings;
  add_new(findings, reports);
  return findings;
}

}  // namespace warplab
