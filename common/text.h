#pragma once
#include <algorithm>
#include <charconv>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "files.h"

namespace warplab {

// The encodings are named as for iconv. Nothing if the bytes are not valid in the first.
std::optional<std::string> recode(std::string_view bytes, const char* from, const char* to = "UTF-8");

// Bytes that are not valid UTF-8 are taken as Latin-2.
std::string to_utf8(std::string_view bytes);

// Reads UTF-8, Latin-2 or, given its byte-order mark, UTF-16. Returns UTF-8 with "\n" line ends.
std::string read_text(const std::filesystem::path& path, std::size_t limit = mebibyte);

std::vector<std::string_view> split(std::string_view text, char separator);
std::vector<std::string> words(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

inline bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::any_of(starts.begin(), starts.end(), [&](std::string_view start) { return text.starts_with(start); });
}

// The choice that the fewest edits turn the word into.
std::string nearest(std::string_view word, const std::vector<std::string>& choices);

// The number that the text starts with, or 0.
template <class Number = int>
Number leading_number(std::string_view text, int base = 10) {
  Number number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

// The text after the first `open` and before the next `close`, or before the end. Empty when `open` is absent.
std::string_view between(std::string_view text, std::string_view open, std::string_view close);

}  // namespace warplab
