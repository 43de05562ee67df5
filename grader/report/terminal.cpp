#include "grader/report/terminal.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "common/text.h"
#include "grader/report/wording.h"

namespace warplab {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr std::size_t most_printed_lines = 20;

std::size_t letters_in(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

// Users' text is made harmless first, so that only our own escapes reach the terminal.
std::string painted(std::string_view text, const char* code, bool colour) {
  return colour ? fmt::format("\033[{}m{}\033[0m", code, printable(text)) : printable(text);
}

// Up to the column, or else to the start of the statement.
std::string indent_for(const Place& place) {
  const bool exact =
      place.column > 0 && std::cmp_less_equal(place.column, place.text.size()) && !contains(place.text, "\t");
  return exact ? std::string(place.column - 1, ' ') : place.text.substr(0, place.text.find_first_not_of(" \t"));
}

std::string printed_text(const std::string& printed) {
  const std::vector<std::string_view> lines = split(printed, '\n');
  std::string text = lines.empty() ? "" : "The file printed:\n";
  for (std::size_t index = 0; index < std::min(lines.size(), most_printed_lines); ++index) {
    text += fmt::format("  > {}\n", lines[index]);
  }
  return text + (lines.size() > most_printed_lines ? "  (and more: --json has the first 8 KiB)\n" : "");
}

std::string checks_text(const Result& result) {
  std::vector<std::string> passed;
  std::map<std::string, std::vector<std::string>> skipped;
  for (const Check& check : result.checks) {
    if (check.status == Check::Status::passed) passed.push_back(check.name);
    if (check.status == Check::Status::skipped) skipped[check.reason].push_back(check.name);
  }
  std::string text = passed.empty() ? "" : fmt::format("  passed: {}\n", join(passed, ", "));
  for (const auto& [reason, names] : skipped) text += fmt::format("  skipped: {} ({})\n", join(names, ", "), reason);
  return text;
}

std::string verdict_text(const Result& result) {
  const std::string text = fmt::format("{}: {}", result.lab, name_of(result.verdict));
  if (!result.reason.empty()) return text + ", because " + result.reason + "\n";
  if (result.device != Device::emulated)
    return text + (result.verdict == Verdict::accepted ? " on " + result.device_name : "") + "\n";
  return text + " in the emulator" + (result.fallback.empty() ? "" : ", since " + result.fallback) + "\n";
}

std::string timing_text(const Timing& timing, const std::optional<Timing>& reference) {
  const std::map<TimingClock, std::string> clocks{{TimingClock::cupti, "GPU busy time from CUPTI"},
                                                  {TimingClock::events, "CUDA events, since CUPTI is not available"},
                                                  {TimingClock::wall, "wall time"}};
  Rows rows{{"median", fmt::format("{} (95% interval {} to {}), {}", duration_text(timing.us.median),
                                   duration_text(timing.us.low), duration_text(timing.us.high), rate_text(timing))},
            {"mean", duration_text(timing.mean_us)},
            {"reference", reference ? fmt::format("{}; this file takes {:.2f}× as long",
                                                  duration_text(reference->us.median), timing.ratio.median)
                                    : "this copy of the kit has none that runs here"}};
  if (timing.percent_of_ceiling)
    rows.push_back({"ceiling", fmt::format("{:.0f}% reached", *timing.percent_of_ceiling)});
  if (timing.clock != TimingClock::wall)
    rows.push_back({"wall time", duration_text(timing.wall_us) + ", launch and wait included"});
  rows.push_back({"measured",
                  fmt::format("{} calls in {} rounds; {}", timing.iterations, timing.rounds, clocks.at(timing.clock))});
  if (!caveats(timing).empty()) rows.push_back({"note", caveats(timing)});
  return table_text(rows);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe(text);
  for (char& byte : safe) {
    if (std::iscntrl(static_cast<unsigned char>(byte)) != 0 && byte != '\n' && byte != '\t') byte = '?';
  }
  // In UTF-8 these are the controls from U+0080 to U+009F, some of which start an escape sequence.
  for (std::size_t at = safe.find('\xc2'); at != std::string::npos; at = safe.find('\xc2', at + 1)) {
    if ((safe[at + 1] & 0xe0) == 0x80) safe.replace(at, 2, "?");
  }
  return safe;
}

std::string table_text(const Rows& rows) {
  std::map<std::size_t, std::size_t> widths;
  for (const auto& row : rows) {
    for (std::size_t column = 0; column + 1 < row.size(); ++column) {
      widths[column] = std::max(widths[column], letters_in(row[column]));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      text += "  " + replace_all(row[column], "\n", " ");
      if (column + 1 < row.size()) text.append(widths[column] - letters_in(row[column]), ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return printable(text);
}

std::string finding_text(const Finding& finding, const std::string& file, bool colour) {
  const bool warning = finding.severity == Severity::warning;
  const char* const tint = warning ? "1;33" : "1;31";
  const std::string where =
      finding.places.empty() ? file : fmt::format("{}:{}", finding.places[0].file, finding.places[0].line);
  std::string text = painted(where + ": ", "1", colour) +
                     painted((warning ? "warning: " : "") + std::string(name_of(finding.kind)), tint, colour);
  text += printable(fmt::format("{}\n  {}\n", finding.case_name.empty() ? "" : ", in case " + finding.case_name,
                                replace_all(finding.message, "\n", "\n  ")));
  for (const Place& place : finding.places) {
    text += printable(fmt::format("{:5} | {}\n      | {}", place.line, place.text, indent_for(place)));
    text += painted(place.remark.empty() ? "^" : "^ " + place.remark, tint, colour) + "\n";
  }
  return text + (finding.hint.empty() ? "" : painted("hint: ", "36", colour) + printable(finding.hint) + "\n");
}

std::string result_text(const Result& result, const std::optional<Timing>& reference, bool colour) {
  const bool accepted = result.verdict == Verdict::accepted;
  std::string text = printable(printed_text(result.printed));
  for (const Finding& finding : result.findings) text += finding_text(finding, result.file, colour) + "\n";
  text += painted(trim(verdict_text(result)), accepted ? "1;32" : "1", colour) + "\n";
  if (accepted) text += printable(checks_text(result));
  return text + (result.timing ? timing_text(*result.timing, reference) : "");
}

}  // namespace warplab
