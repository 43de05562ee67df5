#include "grader/report/csv.h"

#include "common/text.h"

namespace warplab {

std::string csv_cell(std::string text) {
  // A spreadsheet would take a cell that starts with one of these for a formula.
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  return text.find_first_of(",;\"\r\n\t") == std::string::npos ? text : '"' + replace_all(text, "\"", "\"\"") + '"';
}

}  // namespace warplab
