// The marks that charts are made of. Their styles are those of assets/page/chart.svg.
#pragma once
#include <string>
#include <vector>

#include "grader/report/templates.h"

namespace warplab {

struct Point {
  double x;
  double y;
};

class Chart {
 public:
  void line(Point from, Point to, const std::string& style);
  void dot(Point at, const std::string& style);
  void label(Point at, const std::string& text, const std::string& style = "", const std::string& anchor = "start");
  std::string svg(const Templates& templates, const std::string& title, Point size) const;

 private:
  void add(const std::string& kind, View mark);

  std::vector<View> marks_;
};

// From one power of ten to another, with all the values between them.
class LogAxis {
 public:
  LogAxis(const std::vector<double>& values, double from, double to);

  double place(double value) const;
  const std::vector<double>& ticks() const { return ticks_; }

 private:
  std::vector<double> ticks_;
  double from_;
  double to_;
};

}  // namespace warplab
