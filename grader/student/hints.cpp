#include "grader/student/hints.h"

#include "grader/config/toml_table.h"

namespace warplab {

Hints hints_on(const Installation& installation, Kind kind) {
  return Table::read(installation.root / "assets/hints.toml").texts(std::string(name_of(kind)));
}

Hints hints_to_start(const Lab& lab) {
  return exists(lab.folder / "hints.toml") ? Table::read(lab.folder / "hints.toml").table(lab.name).texts("start")
                                           : Hints{};
}

Hints hints_to_climb(const Lab& lab, std::optional<double> ratio) {
  Hints hints;
  if (!exists(lab.folder / "hints.toml")) return hints;
  for (const Table& rung : Table::read(lab.folder / "hints.toml").table(lab.name).tables("rungs")) {
    if (ratio && *ratio < 1.1 * rung.number("ratio")) continue;
    for (const std::string& step : rung.texts("steps")) hints.push_back(step);
  }
  return hints;
}

}  // namespace warplab
