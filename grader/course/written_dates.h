// Reads dates as course systems and people write them.
#pragma once
#include <optional>
#include <string_view>

#include "grader/course/time_zones.h"

namespace warplab {

// Reads 2031-03-04 21:07, with or without an offset; such a day alone means its end. Also reads a date and time with
// the month's name, in any language that ICU knows. Returns nothing where two readings are possible, as for 4/3/2031.
std::optional<Moment> parse_moment(std::string_view text);

}  // namespace warplab
