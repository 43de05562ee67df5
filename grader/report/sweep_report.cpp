#include "grader/report/sweep_report.h"

#include <fmt/format.h>

#include "grader/model/verdict.h"
#include "grader/report/chart.h"
#include "grader/report/csv.h"
#include "grader/report/terminal.h"
#include "grader/report/wording.h"

namespace warplab {
namespace {

using Compared = SweepPoint::Compared;

constexpr double chart_width = 760;
constexpr double row_height = 22;

std::string outcome(const SweepPoint& point) {
  if (!point.fault)
    return point.compared == Compared::all ? "right" : point.compared == Compared::a_sample ? "sampled" : "launches";
  if (point.fault->kind == Kind::unsupported) return "not run";
  if (point.fault->kind == Kind::launch_failed) return "cannot launch";
  return verdict_for(point.fault->kind) == Verdict::wrong_answer ? "wrong answer" : "fails";
}

std::string reason(const SweepPoint& point) {
  if (!point.fault && point.compared == Compared::all) return "";
  if (!point.fault) {
    return point.compared == Compared::a_sample ? "only some blocks ran, and a sample of their values was compared"
                                                : "its values at this size were not compared";
  }
  const Finding& fault = *point.fault;
  return fault.message + (fault.places.empty() ? "" : fmt::format(", at line {}", fault.places.front().line)) +
         (fault.case_name.empty() ? "" : ", in case " + fault.case_name);
}

std::string ratio(const SweepSize& size, const SweepPoint& point) {
  if (!size.cpu_us || !point.us || point.us->median <= 0) return "";
  const double value = *size.cpu_us / point.us->median;
  return fmt::format("{:.{}f}", value, value < 0.1 ? 4 : 2);
}

std::string size_text(const SweepSize& size, bool timed) {
  std::vector<std::vector<std::string>> rows;
  if (timed) rows.push_back({"shape", "time", "95% interval", "the CPU's time ÷ yours"});
  for (const SweepPoint& point : size.points) {
    if (point.us) {
      rows.push_back({point.shape, duration_text(point.us->median),
                      duration_text(point.us->low) + " to " + duration_text(point.us->high), ratio(size, point)});
    } else {
      rows.push_back({point.shape, outcome(point) + (reason(point).empty() ? "" : ": " + reason(point))});
    }
  }
  return fmt::format("{}\n  plain loops on one CPU core: {}\n{}\n", size.cases,
                     size.cpu_us ? duration_text(*size.cpu_us) : "no time, since " + size.why_no_cpu, table_text(rows));
}

void draw_row(Chart& chart, const LogAxis& axis, double y, const SweepSize& size, const SweepPoint& point) {
  const double left = axis.place(axis.ticks().front());
  chart.label({left - 12, y}, point.shape, "", "end");
  if (!point.us) return chart.label({left + 8, y}, outcome(point), point.fault ? "fault" : "quiet");
  chart.line({axis.place(point.us->low), y}, {axis.place(point.us->high), y}, "own");
  chart.dot({axis.place(point.us->median), y}, "own");
  const std::string times = ratio(size, point);
  chart.label({axis.place(point.us->high) + 10, y},
              duration_text(point.us->median) + (times.empty() ? "" : ", " + times + "×"), "own");
}

}  // namespace

std::string sweep_text(const Sweep& sweep) {
  const bool timed = sweep.device.has_value();
  std::string text = timed ? fmt::format("{} on {}\n\n", sweep.lab, *sweep.device)
                           : sweep.lab + " in the emulator, which checks each shape. Timing them needs a GPU.\n\n";
  bool wrong = false;
  for (const SweepSize& size : sweep.sizes) {
    text += size_text(size, timed);
    for (const SweepPoint& point : size.points)
      wrong =
          wrong || (point.fault && point.fault->kind != Kind::launch_failed && point.fault->kind != Kind::unsupported);
  }
  if (wrong) text += "hint: do the grid, the indices and any shared arrays follow from the block's shape?\n";
  return text;
}

std::string sweep_csv(const Sweep& sweep) {
  std::string text = "lab,size,shape,outcome,median_us,low_us,high_us,cpu_us,ratio,device,cpu,reason\n";
  for (const SweepSize& size : sweep.sizes) {
    for (const SweepPoint& point : size.points) {
      text += fmt::format(
          "{},{},{},{},{},{},{},{},{},{}\n", sweep.lab, csv_cell(size.cases), csv_cell(point.shape), outcome(point),
          point.us ? fmt::format("{:.2f},{:.2f},{:.2f}", point.us->median, point.us->low, point.us->high) : ",,",
          size.cpu_us ? fmt::format("{:.2f}", *size.cpu_us) : "", ratio(size, point),
          csv_cell(sweep.device.value_or("emulator")), csv_cell(sweep.cpu), csv_cell(reason(point)));
    }
  }
  return text;
}

std::optional<std::string> sweep_chart(const Templates& templates, const Sweep& sweep) {
  std::vector<double> times;
  double rows = 0;
  for (const SweepSize& size : sweep.sizes) {
    rows += 2.5 + static_cast<double>(size.points.size());
    if (size.cpu_us) times.push_back(*size.cpu_us);
    for (const SweepPoint& point : size.points) {
      if (point.us) times.insert(times.end(), {point.us->low, point.us->high});
    }
  }
  if (times.empty()) return std::nullopt;
  const LogAxis axis(times, 120, chart_width - 130);
  double y = 60;
  const double bottom = y + (rows - 1) * row_height;
  Chart chart;
  for (const double tick : axis.ticks()) {
    chart.line({axis.place(tick), y}, {axis.place(tick), bottom}, "quiet");
    chart.label({axis.place(tick), bottom + 14}, duration_text(tick), "quiet", "middle");
  }
  for (const SweepSize& size : sweep.sizes) {
    chart.label({16, y}, size.cases, "heading");
    chart.label({108, y += row_height}, "one CPU core", "quiet", "end");
    if (size.cpu_us) {
      const double x = axis.place(*size.cpu_us);
      chart.line({x, y}, {x, y + row_height * static_cast<double>(size.points.size())}, "guide");
      chart.dot({x, y}, "");
      chart.label({x + 10, y}, duration_text(*size.cpu_us), "quiet");
    }
    for (const SweepPoint& point : size.points) draw_row(chart, axis, y += row_height, size, point);
    y += 1.5 * row_height;
  }
  chart.label({chart_width / 2, bottom + 38}, "Time of a call, on a logarithmic scale. × is the CPU's time ÷ yours.",
              "quiet", "middle");
  return chart.svg(templates, sweep.lab + (sweep.device ? " on " + *sweep.device : " in the emulator, untimed"),
                   {chart_width, bottom + 60});
}

}  // namespace warplab
