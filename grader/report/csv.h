#pragma once
#include <string>

namespace warplab {

std::string csv_cell(std::string text);

}  // namespace warplab
