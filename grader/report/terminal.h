// Text for a terminal. Control characters in users' text are made harmless.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "grader/model/result.h"

namespace warplab {

std::string printable(std::string_view text);

// Columns as wide as their widest cell, each row indented by two. A row's last cell widens no column.
std::string table_text(const std::vector<std::vector<std::string>>& rows);

// `file` is named if the finding has no line.
std::string finding_text(const Finding& finding, const std::string& file, bool colour);

std::string result_text(const Result& result, const std::optional<Timing>& reference = {}, bool colour = false);

}  // namespace warplab
