#pragma once
#include <string_view>
#include <vector>

namespace warplab {

// The words, numbers, literals and single punctuation marks of preprocessed C++, as views into it.
// Directives, and all that comes from system headers, are left out.
std::vector<std::string_view> tokenize(std::string_view preprocessed);

bool is_identifier(std::string_view token);

}  // namespace warplab
