// People's and files' names, in UTF-8.
#pragma once
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace warplab {

// With each accent joined to its letter, as all but macOS write it.
std::string composed(std::string_view bytes);

// The same for any two spellings that differ only in case.
std::string folded(std::string_view name);

// With full-width digits and the like as plain ones.
std::string compatibility_form(std::string_view text);

// Folded, and split at spaces and punctuation.
std::vector<std::string> name_words(std::string_view name, bool keep_accents = true);

// What two or more names start with, up to its last separator.
std::string common_prefix(const std::set<std::string>& names, char separator);

}  // namespace warplab
