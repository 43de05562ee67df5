#include "grader/author/ladders_report.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/report/terminal.h"
#include "grader/report/wording.h"

namespace warplab {
namespace {

using Row = std::vector<std::string>;
using Rows = std::vector<Row>;

struct Ladder {
  std::string lab;
  std::vector<Record> timed{};
  std::vector<Record> absent{};
};

std::vector<Ladder> ladders_of(const RecordRun& run) {
  std::vector<Ladder> ladders;
  for (const Record& record : run.records) {
    if (ladders.empty() || ladders.back().lab != record.lab) ladders.push_back({record.lab});
    (record.timing ? ladders.back().timed : ladders.back().absent).push_back(record);
  }
  return ladders;
}

std::string bar(double fraction) {
  constexpr std::array ends{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const long eighths = std::max(1L, std::lround(8 * 24 * fraction));
  std::string text;
  for (long full = 0; full < eighths / 8; ++full) text += "█";
  return text + ends.at(eighths % 8);
}

// A copy may be ten times as fast as any solution, so the ceiling gets no bar, and does not set the scale.
Rows chart(const Ladder& ladder) {
  double fastest = INFINITY;
  for (const Record& record : ladder.timed) {
    if (record.role != Role::ceiling) fastest = std::min(fastest, record.timing->ratio.median);
  }
  Rows rows{{"file", "role", "median", "× reference", "of ceiling", "rate", "speed"}};
  for (const Record& record : ladder.timed) {
    const Timing& timing = *record.timing;
    rows.push_back({record.name + (record.tensor_cores ? " †" : ""), name_of(record.role),
                    duration_text(timing.us.median), fmt::format("{:.3f}", timing.ratio.median),
                    timing.percent_of_ceiling ? fmt::format("{:.0f}%", *timing.percent_of_ceiling) : "-",
                    rate_text(timing), record.role == Role::ceiling ? "" : bar(fastest / timing.ratio.median)});
  }
  return rows;
}

// One line for each reason.
std::vector<std::string> absences(const Ladder& ladder) {
  std::vector<std::string> lines;
  std::vector<std::string> names;
  for (auto record = ladder.absent.begin(); record != ladder.absent.end(); ++record) {
    names.push_back(record->name);
    if (record + 1 != ladder.absent.end() && record[1].absent == record->absent) continue;
    lines.push_back(
        fmt::format("absent: {}, because {}", join(std::exchange(names, {}), ", "), record->absent.value()));
  }
  return lines;
}

Rows target_rows(const RecordRun& run) {
  Rows rows{{"lab", "fastest solution", "against", "its speed", "target"}};
  for (const Achievement& achievement : run.achievements) {
    const Target& target = achievement.target;
    if (!achievement.speed) continue;
    const auto amount = [&](double speed) {
      return target.against == Role::peer ? fmt::format("{:.2f}×", speed) : fmt::format("{:.0f}%", 100 * speed);
    };
    rows.push_back({achievement.lab + (target.without_tensor_cores ? ", no tensor cores" : ""), achievement.solution,
                    achievement.yardstick, amount(*achievement.speed),
                    amount(target.speed) + (*achievement.speed >= target.speed ? ", met" : ", missed")});
  }
  return rows;
}

// `alignments` has an l or an r for each column.
std::string markdown_table(const Rows& rows, std::string_view alignments) {
  std::string text;
  for (const Row& row : rows) {
    text += "| " + join(row, " | ") + " |\n";
    if (&row != &rows.front()) continue;
    for (const char alignment : alignments) text += alignment == 'r' ? "|--:" : "|---";
    text += "|\n";
  }
  return text;
}

std::string ladders_markdown(const RecordRun& run) {
  std::string text;
  for (const Ladder& ladder : ladders_of(run)) {
    text += fmt::format("\n### {}\n", ladder.lab);
    if (!ladder.timed.empty()) text += "\n" + markdown_table(chart(ladder), "llrrrrl");
    for (const std::string& line : absences(ladder)) text += "\n" + line + "\n";
  }
  return text;
}

bool rewrite(std::string& page, std::string_view part, const std::string& text) {
  const std::string marker = fmt::format("<!-- records: {} -->\n", part);
  const std::size_t start = page.find(marker);
  const std::size_t end = page.find("<!-- end -->", start);
  if (end == std::string::npos) return false;
  page.replace(start, end - start, marker + text + "\n");
  return true;
}

}  // namespace

std::string ladders_text(const RecordRun& run) {
  std::string text = machine_text(run.machine) + "\n";
  for (const Ladder& ladder : ladders_of(run)) {
    text += "\n" + ladder.lab + "\n" + (ladder.timed.empty() ? "" : table_text(chart(ladder)));
    for (const std::string& line : absences(ladder)) text += "  " + line + "\n";
  }
  const auto is_marked = [](const Record& record) { return record.timing && record.tensor_cores; };
  if (std::any_of(run.records.begin(), run.records.end(), is_marked)) text += "\n† uses tensor cores\n";
  const Rows targets = target_rows(run);
  return printable(text) + (targets.size() > 1 ? "\nTargets\n" + table_text(targets) : "");
}

std::string with_tables(std::string page, const RecordRun& run) {
  const std::string measured = fmt::format("\nMeasured on {}.\n\n", machine_text(run.machine));
  // A lab's targets are its author's business, so a page gets only the speeds.
  Rows speeds = target_rows(run);
  for (Row& row : speeds) row.pop_back();
  const bool targets = rewrite(page, "targets", measured + markdown_table(speeds, "lllr"));
  if (!rewrite(page, "ladders", ladders_markdown(run)) && !targets) {
    throw InputError(
        "the page has no line <!-- records: targets --> or <!-- records: ladders --> with an <!-- end --> after it");
  }
  return page;
}

}  // namespace warplab
