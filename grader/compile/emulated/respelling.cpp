#include "grader/compile/emulated/respelling.h"

#include <regex>

#include "common/text.h"

namespace warplab {
namespace {

constexpr std::size_t longest_line = 500;  // std::regex recurses for each character

std::string with_joined_brackets(std::string_view text) {
  std::string joined(text);
  bool in_string = false;
  for (std::size_t at = 0; at < joined.size(); ++at) {
    const char bracket = joined[at];
    in_string = bracket != '\n' && in_string != (bracket == '"');
    if (bracket == '\\') ++at;
    if (in_string || (bracket != '<' && bracket != '>') || joined[at + 1] != bracket) continue;
    const std::size_t third = joined.find_first_not_of(" \t", at + 2);
    if (third == std::string::npos || joined[third] != bracket) continue;
    // In `a<b<c>> >= d` the last one is part of an operator.
    if (joined[third + 1] == '=') continue;
    std::swap(joined[at + 2], joined[third]);
    at += 2;
  }
  return joined;
}

// A unary plus changes no pointer, but hides its declaration from clang. Only what is surely a cast gets one.
std::string with_opaque_casts(std::string line) {
  const bool may_cast = contains(line, "*)") || contains(line, "* )") || contains(line, "reinterpret_cast");
  if (!may_cast || contains(line, "\"") || line.size() > longest_line) return line;
  static const std::regex to_pointer(R"(reinterpret_cast *<(?![^>]*void)[\w :]+\* *> *\( *(?=&|\w+ *[\[)]))");
  static const std::regex to_reference(R"(reinterpret_cast *<[\w :]+& *> *\( *(?=\w+ *[\[)]))");
  // After a name or a closing bracket, the same parentheses would hold parameters, or the operand of sizeof.
  static const std::regex as_in_c(R"((^|[^\w\s>)\]])\s*\((?![^)]*void)[\w :]+\* *\) *)"
                                  R"((?=[&(]|(?!nullptr|const\b|noexcept|override)[A-Za-z_]))");
  line = std::regex_replace(line, to_pointer, "$&+");
  line = std::regex_replace(line, to_reference, "$&*+&");
  return std::regex_replace(line, as_in_c, "$&+");
}

// Marks each declaration of a device's variable as used. A function has a parenthesis before any of ; = [ and {.
std::string with_kept_variables(const std::string& line) {
  if (line.size() > longest_line || contains(line, "\"") || contains(line, "operator")) return line;
  static const std::regex variable(R"(\b__(device|constant|managed)__(?=((__align__|alignas) *\(|[^(])*?[;=\[{]))");
  return contains(line, "__") ? std::regex_replace(line, variable, "$& __attribute__((used))") : line;
}

}  // namespace

std::string respelt_for_clang(std::string_view text) {
  const std::string joined = with_joined_brackets(text);
  static const std::regex unnamed_namespace(R"(\bnamespace\s*\{)");
  const bool has_unnamed_namespace = std::regex_search(joined, unnamed_namespace);
  std::string respelt;
  for (std::size_t start = 0; start < joined.size();) {
    const std::size_t end = std::min(joined.find('\n', start), joined.size() - 1) + 1;
    const std::string line = with_opaque_casts(joined.substr(start, end - start));
    respelt += has_unnamed_namespace ? with_kept_variables(line) : line;
    start = end;
  }
  return respelt;
}

std::vector<std::string> respelling_flags(const Source& source, const std::filesystem::path& folder,
                                          const std::filesystem::path& scratch) {
  std::vector<std::string> flags;
  for (const auto& [name, bytes] : source.files) {
    const std::string text = source.text(name);
    const std::string respelt = respelt_for_clang(text);
    // A semicolon would end the first path.
    if (respelt == text || contains(name, ";")) continue;
    const std::filesystem::path copy = scratch / ("respelt" + std::to_string(flags.size()));
    write_file(copy, respelt);
    flags.insert(flags.end(), {"-Xclang", "-remap-file", "-Xclang", (folder / name).string() + ";" + copy.string()});
  }
  return flags;
}

}  // namespace warplab
