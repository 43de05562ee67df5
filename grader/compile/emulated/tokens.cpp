#include "grader/compile/emulated/tokens.h"

#include <algorithm>
#include <cctype>
#include <string>

#include "common/text.h"

namespace warplab {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_word_letter(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalnum(byte) != 0 || letter == '_' || letter == '$' || letter == '\\' || byte >= 0x80;
}

std::size_t quoted_length(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != text[0] && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return at + 1;
}

std::size_t token_length(std::string_view text) {
  if (text[0] == '"' || text[0] == '\'') return quoted_length(text);
  if (!is_word_letter(text[0])) return 1;
  std::size_t length = 1;
  while (length < text.size() && (is_word_letter(text[length]) || (is_digit(text[0]) && text[length] == '\'')))
    ++length;
  if (text[length - 1] != 'R' || !text.substr(length).starts_with('"')) return length;
  const std::string closer = ")" + std::string(between(text, "\"", "(")) + "\"";
  return std::min(text.find(closer), text.size()) + closer.size();
}

// In `# 12 "file" 1 3`, flag 3 marks a system header. A macro from one also gets it, but keeps the user's file name.
class Origin {
 public:
  void read(std::string_view directive) {
    if (directive.size() < 3 || !is_digit(directive[2])) return;
    const std::string_view file = between(directive, "\"", "\"");
    const bool flagged = contains(directive.substr(directive.rfind('"') + 1), " 3");
    if (!flagged) user_file_ = file;
    system_ = flagged && file != user_file_;
  }
  bool is_system() const { return system_; }

 private:
  std::string_view user_file_;
  bool system_ = false;
};

}  // namespace

std::vector<std::string_view> tokenize(std::string_view preprocessed) {
  std::vector<std::string_view> tokens;
  Origin origin;
  bool line_start = true;
  for (std::string_view rest = preprocessed; !rest.empty();) {
    std::size_t length = 1;
    if (rest[0] != '\n' && (origin.is_system() || (line_start && rest[0] == '#'))) {
      length = rest.find('\n');
      if (rest[0] == '#') origin.read(rest.substr(0, length));
    } else if (std::isspace(static_cast<unsigned char>(rest[0])) == 0) {
      length = token_length(rest);
      tokens.push_back(rest.substr(0, length));
    }
    line_start = rest[0] == '\n';
    rest.remove_prefix(std::min(length, rest.size()));
  }
  return tokens;
}

bool is_identifier(std::string_view token) { return !token.empty() && is_word_letter(token[0]) && !is_digit(token[0]); }

}  // namespace warplab
