#include "grader/report/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warplab {
namespace {

constexpr double least_value = 1e-3;  // a logarithm has no place for zero

std::string pixels(double value) { return fmt::format("{:.0f}", value); }
double decades(double value) { return std::log10(std::max(value, least_value)); }

}  // namespace

void Chart::add(const std::string& kind, View mark) {
  mark.texts[kind] = kind;
  marks_.push_back(std::move(mark));
}

void Chart::line(Point from, Point to, const std::string& style) {
  add("line",
      {{{"style", style}, {"x1", pixels(from.x)}, {"y1", pixels(from.y)}, {"x2", pixels(to.x)}, {"y2", pixels(to.y)}}});
}

void Chart::dot(Point at, const std::string& style) {
  add("dot", {{{"style", style}, {"x", pixels(at.x)}, {"y", pixels(at.y)}}});
}

void Chart::label(Point at, const std::string& text, const std::string& style, const std::string& anchor) {
  add("label", {{{"style", style}, {"x", pixels(at.x)}, {"y", pixels(at.y)}, {"anchor", anchor}, {"text", text}}});
}

std::string Chart::svg(const Templates& templates, const std::string& title, Point size) const {
  return templates.render(
      "chart_svg", {{{"title", title}, {"width", pixels(size.x)}, {"height", pixels(size.y)}}, {{"marks", marks_}}});
}

LogAxis::LogAxis(const std::vector<double>& values, double from, double to) : from_(from), to_(to) {
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  const int last = static_cast<int>(std::floor(decades(*most))) + 1;
  for (int power = static_cast<int>(std::floor(decades(*least))); power <= last; ++power)
    ticks_.push_back(std::pow(10, power));
}

double LogAxis::place(double value) const {
  return from_ + (to_ - from_) * (decades(value) - decades(ticks_.front())) / static_cast<double>(ticks_.size() - 1);
}

}  // namespace warplab
