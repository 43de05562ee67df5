#include "grader/emulator/debugger/section.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>

namespace warplab::emulator::debugger {
namespace {

// Takes the next word from the text. It is empty at the end.
std::string_view take_word(std::string_view& text) {
  constexpr std::string_view separators = " \t\r\n,;";
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(separators), text.size()));
    const bool comment = text.starts_with("//");
    const std::string_view word = text.substr(0, comment ? text.find('\n') : text.find_first_of(separators));
    text.remove_prefix(word.size());
    if (!comment) return word;
  }
}

std::uint64_t number_in(std::string_view word) { return std::strtoull(std::string(word).c_str(), nullptr, 0); }

}  // namespace

Section::Section(std::string_view directives) {
  unsigned width = 1;
  for (std::string_view word = take_word(directives); !word.empty(); word = take_word(directives)) {
    if (word == ".b8" || word == ".b16" || word == ".b32" || word == ".b64") {
      width = number_in(word.substr(2)) / 8;
    } else if (!word.ends_with(':')) {
      if (std::isdigit(static_cast<unsigned char>(word[0])) == 0 && word[0] != '-') {
        const std::size_t plus = std::min(word.find('+'), word.size());
        symbols[bytes.size()] = word.substr(0, plus);
        word.remove_prefix(plus);
      }
      const std::uint64_t value = number_in(word);
      for (unsigned i = 0; i < width; ++i) bytes.push_back(static_cast<char>(value >> 8 * i));
    }
  }
}

void Cursor::skip(std::size_t bytes) { offset_ += std::min(bytes, section_.bytes.size()); }

std::uint64_t Cursor::fixed(unsigned bytes) {
  std::uint64_t value = 0;
  for (unsigned i = 0; i < bytes; ++i, ++offset_) {
    if (!at_end()) value |= std::uint64_t{static_cast<std::uint8_t>(section_.bytes[offset_])} << 8 * i;
  }
  return value;
}

std::uint64_t Cursor::leb128() {
  std::uint64_t value = 0;
  for (std::size_t shift = 0;; shift += 7) {
    const std::uint64_t byte = fixed(1);
    if (shift < 64) value |= (byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
}

std::int64_t Cursor::signed_leb128() {
  const std::size_t first = offset_;
  const std::uint64_t value = leb128();
  const std::size_t unused = 64 - std::min<std::size_t>(64, 7 * (offset_ - first));
  return static_cast<std::int64_t>(value << unused) >> unused;
}

std::string_view Cursor::text() {
  const std::string_view found = at_end() ? "" : section_.bytes.c_str() + offset_;
  offset_ += found.size() + 1;
  return found;
}

std::string_view Cursor::symbol() {
  const auto found = section_.symbols.find(offset_);
  offset_ += 8;
  return found == section_.symbols.end() ? "" : found->second;
}

}  // namespace warplab::emulator::debugger
