#include "text.h"

#include <utf8.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <sstream>
#include <utility>

#include "input_error.h"

namespace warplab {
namespace {

// The bytes start with a byte-order mark, which is dropped.
std::optional<std::string> from_utf16(std::string_view bytes) try {
  if (bytes.size() % 2 != 0) return std::nullopt;
  const std::size_t high = bytes.starts_with("\xFF") ? 1 : 0;
  std::u16string units;
  for (std::size_t at = 2; at < bytes.size(); at += 2)
    units += static_cast<char16_t>((bytes[at + high] & 0xff) << 8 | (bytes[at + 1 - high] & 0xff));
  std::string text;
  utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
  return text;
} catch (const utf8::exception&) {
  return std::nullopt;
}

}  // namespace

std::string to_utf8(std::string_view bytes) {
  std::string text;
  utf8::unchecked::replace_invalid(bytes.begin(), bytes.end(), std::back_inserter(text));
  return text;
}

std::optional<std::string> utf16_encoding_of(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF")) return "UTF-16BE";
  return std::nullopt;
}

std::optional<std::string> without_utf16(std::string_view bytes) {
  std::optional<std::string> text = utf16_encoding_of(bytes) ? from_utf16(bytes) : std::string(bytes);
  if (text && text->find('\0') != std::string::npos) text.reset();
  return text;
}

std::optional<std::string> plain_text(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  const std::optional<std::string> text = without_utf16(bytes);
  if (!text) return std::nullopt;
  return replace_all(replace_all(to_utf8(*text), "\r\n", "\n"), "\r", "\n");
}

std::string read_text_bytes(const std::filesystem::path& path, std::size_t limit) {
  std::string bytes = read_file(path, limit);
  if (!without_utf16(bytes)) {
    throw InputError("cannot read " + path.string() +
                     ": it is not text, or it is UTF-16 without a byte-order mark; save it as UTF-8");
  }
  return bytes;
}

std::string read_text(const std::filesystem::path& path, std::size_t limit) {
  return plain_text(read_text_bytes(path, limit)).value();
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    parts.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

std::vector<std::string> words(std::string_view text) {
  std::istringstream stream{std::string(text)};
  std::vector<std::string> found;
  for (std::string word; stream >> word;) found.push_back(word);
  return found;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\n") - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  std::size_t done = 0;
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
    replaced.append(text, done, at - done).append(to);
    done = at + from.size();
  }
  return replaced.append(text, done);
}

std::size_t edits_between(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replacing = diagonal + (letter == to[at - 1] ? 0 : 1);
      diagonal = std::exchange(row[at], std::min({replacing, row[at] + 1, row[at - 1] + 1}));
    }
  }
  return row.back();
}

std::string nearest(std::string_view word, const std::vector<std::string>& choices) {
  const std::string lower = lower_case(word);
  const auto best = std::min_element(choices.begin(), choices.end(), [&](const auto& left, const auto& right) {
    return edits_between(lower, left) < edits_between(lower, right);
  });
  return best == choices.end() ? "" : *best;
}

std::string_view between(std::string_view text, std::string_view open, std::string_view close) {
  const std::size_t start = text.find(open);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + open.size());
  return text.substr(0, text.find(close));
}

}  // namespace warplab
