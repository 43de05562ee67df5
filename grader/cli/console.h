// Results go to standard output, and all else to standard error.
#pragma once
#include <string>
#include <string_view>

namespace warplab {

void print(std::string_view text);

// Whether standard output is a terminal, and NO_COLOR is not set.
bool wants_colour();

// On a terminal, each step replaces the one before.
void show_progress(const std::string& step);
void print_error(std::string_view message);

}  // namespace warplab
