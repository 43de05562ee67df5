#include "grader/report/roofline_report.h"

#include <fmt/format.h>

#include "grader/report/chart.h"

namespace warplab {
namespace {

constexpr Point chart_size{760, 480};
constexpr Point origin{80, 410};
constexpr Point far_corner{730, 70};

std::string figure(double value) { return value < 100 ? fmt::format("{:.3g}", value) : fmt::format("{:.0f}", value); }

void draw_grid(Chart& chart, const LogAxis& across, const LogAxis& up) {
  for (const double tick : across.ticks()) {
    chart.line({across.place(tick), origin.y}, {across.place(tick), far_corner.y}, "quiet");
    chart.label({across.place(tick), origin.y + 16}, figure(tick), "quiet", "middle");
  }
  for (const double tick : up.ticks()) {
    chart.line({origin.x, up.place(tick)}, {far_corner.x, up.place(tick)}, "quiet");
    chart.label({origin.x - 8, up.place(tick)}, figure(tick), "quiet", "end");
  }
  chart.label({(origin.x + far_corner.x) / 2, origin.y + 42},
              "arithmetic intensity: operations for each byte from memory", "quiet", "middle");
  chart.label({16, far_corner.y - 20}, "G operations/s", "quiet");
}

}  // namespace

std::string roofline_text(const Roofline& roofline) {
  const double best = roofline.roof_at(roofline.cached_intensity);
  std::string text = fmt::format(
      "Roofline of {}: memory is the limit below {} operations a byte, and arithmetic above.\n"
      "  Your requests give an arithmetic intensity of {} if no cache helps, which allows {} G operations/s.\n"
      "  Moving each byte once gives {}, which allows {}.\n",
      roofline.device, figure(roofline.ridge()), figure(roofline.uncached_intensity),
      figure(roofline.roof_at(roofline.uncached_intensity)), figure(roofline.cached_intensity), figure(best));
  if (const auto measured = roofline.measured_operations)
    text += fmt::format("  You reach {}, or {:.0f}% of that.\n", figure(*measured), 100 * *measured / best);
  return text;
}

std::string roofline_chart(const Templates& templates, const std::string& lab, const Roofline& roofline) {
  const double uncached = roofline.uncached_intensity;
  const double cached = roofline.cached_intensity;
  const LogAxis across({uncached / 2, cached / 2, 2 * uncached, 2 * cached, roofline.ridge(), 4 * roofline.ridge()},
                       origin.x, far_corner.x);
  const double first = across.ticks().front();
  const double peak = roofline.peak_operations;
  const LogAxis up({roofline.roof_at(first), 1.5 * peak, roofline.measured_operations.value_or(peak)}, origin.y,
                   far_corner.y);
  const auto on_roof = [&](double intensity) {
    return Point{across.place(intensity), up.place(roofline.roof_at(intensity))};
  };
  Chart chart;
  draw_grid(chart, across, up);
  chart.line(on_roof(first), on_roof(roofline.ridge()), "");
  chart.line(on_roof(roofline.ridge()), on_roof(across.ticks().back()), "");
  chart.label({far_corner.x, up.place(peak) - 14},
              fmt::format("memory {:.0f} GB/s, arithmetic {:.0f} G operations/s", roofline.peak_bytes, peak), "",
              "end");
  const auto mark = [&](double intensity, const std::string& text, double label_y) {
    const Point at = on_roof(intensity);
    const bool on_the_right = at.x > (origin.x + far_corner.x) / 2;
    chart.line(at, {at.x, origin.y}, "guide");
    chart.dot(at, "");
    chart.label({at.x + (on_the_right ? -6 : 6), label_y}, text + ": " + figure(intensity), "",
                on_the_right ? "end" : "start");
  };
  mark(uncached, "your requests, with no cache", origin.y - 12);
  mark(cached, "each byte moved once", origin.y - 30);
  if (const auto measured = roofline.measured_operations) {
    const double y = up.place(*measured);
    chart.line({across.place(uncached), y}, {across.place(cached), y}, "own");
    for (const double end : {uncached, cached}) chart.dot({across.place(end), y}, "own");
    chart.label({across.place(uncached) + 10, y + 14}, "measured: " + figure(*measured), "own");
  }
  return chart.svg(templates, fmt::format("{}: roofline of {}", lab, roofline.device), chart_size);
}

}  // namespace warplab
