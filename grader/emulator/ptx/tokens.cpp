#include "grader/emulator/ptx/tokens.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <utility>

#include "grader/emulator/ptx/parser.h"

namespace warplab::emulator {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || c == '$' || c == '%'; }

std::string_view after(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t found = text.find(end, from);
  return text.substr(found == std::string_view::npos ? text.size() : found + end.size());
}

std::string_view without_blanks(std::string_view text) {
  while (!text.empty()) {
    if (text.starts_with("//")) {
      text = after(text, "\n", 2);
    } else if (text.starts_with("/*")) {
      text = after(text, "*/", 2);
    } else if (static_cast<unsigned char>(text[0]) <= ' ') {
      text.remove_prefix(1);
    } else {
      break;
    }
  }
  return text;
}

std::size_t token_length(std::string_view text) {
  std::size_t end = 1;
  if (text[0] == '"') {
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
  }
  if (!is_letter(text[0]) && !is_digit(text[0]) && text[0] != '.') return 1;
  for (; end < text.size(); ++end) {
    const char c = text[end];
    const bool exponent = (c == '-' || c == '+') && is_digit(text[0]) && (text[end - 1] | 32) == 'e' &&
                          text.substr(0, end).find('.') != std::string_view::npos;
    if (text.substr(end).starts_with("::")) {
      ++end;
    } else if (!is_letter(c) && !is_digit(c) && !exponent && (c != '.' || text[0] == '.')) {
      break;
    }
  }
  return end;
}

template <class Value, class... Base>
bool read_whole(std::string_view text, Value& value, Base... base) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

bool Tokens::at_word() const { return !next_.empty() && is_letter(next_[0]); }

bool Tokens::at_number() const { return !next_.empty() && is_digit(next_[0]); }

std::string_view Tokens::take() {
  rest_ = without_blanks(rest_);
  const std::string_view following = rest_.substr(0, rest_.empty() ? 0 : token_length(rest_));
  rest_.remove_prefix(following.size());
  return std::exchange(next_, following);
}

bool Tokens::take(std::string_view token) {
  if (next_ != token) return false;
  take();
  return true;
}

void Tokens::expect(std::string_view token) {
  if (!take(token)) refuse();
}

std::string_view Tokens::word() {
  if (!at_word()) refuse();
  return take();
}

std::uint64_t Tokens::integer() {
  const Operand operand = number();
  if (operand.is != Operand::Is::integer) refuse();
  return operand.value;
}

Operand Tokens::number() {
  if (!at_number()) refuse();
  std::string_view digits = next_;
  const char prefix = digits.size() > 2 && digits[0] == '0' ? static_cast<char>(digits[1] | 32) : ' ';
  Operand operand{prefix == 'f' ? Operand::Is::single : prefix == 'd' ? Operand::Is::real : Operand::Is::integer};
  const bool hexadecimal = prefix == 'f' || prefix == 'd' || prefix == 'x';
  if (digits.ends_with('U')) digits.remove_suffix(1);
  if (hexadecimal || prefix == 'b') digits.remove_prefix(2);
  const int base = hexadecimal ? 16 : prefix == 'b' ? 2 : next_[0] == '0' ? 8 : 10;
  if (!read_whole(digits, operand.value, base)) {
    double real = 0;
    if (!read_whole(next_, real)) refuse();
    operand = {.is = Operand::Is::real, .value = std::bit_cast<std::uint64_t>(real)};
  }
  take();
  return operand;
}

std::string_view Tokens::skip_past(std::string_view token) {
  const char* const start = next_.data();
  while (next_ != token) {
    if (take().empty()) refuse();
  }
  return {start, static_cast<std::size_t>(take().data() - start)};
}

void Tokens::refuse() const {
  throw SyntaxError(next_.empty() ? "it ends too soon" : "at `" + std::string(next_.substr(0, 60)) + "`");
}

}  // namespace warplab::emulator
