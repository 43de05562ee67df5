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

// Bytes that are not valid UTF-8 become this character.
inline constexpr std::string_view replacement_character = "\uFFFD";
std::string to_utf8(std::string_view bytes);

// The encoding that a UTF-16 byte-order mark names, if the bytes start with one.
std::optional<std::string> utf16_encoding_of(std::string_view bytes);

// Turns UTF-16 with a byte-order mark into UTF-8, and leaves all other bytes as they are.
// Returns nothing for what is not text.
std::optional<std::string> without_utf16(std::string_view bytes);

// UTF-8 with "\n" line ends and no byte-order mark. Returns nothing for what is not text.
std::optional<std::string> plain_text(std::string_view bytes);

// Throws InputError unless the file is text. The first returns its bytes, and the second their plain_text.
std::string read_text_bytes(const std::filesystem::path& path, std::size_t limit = mebibyte);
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

// The Levenshtein distance.
std::size_t edits_between(std::string_view from, std::string_view to);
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
