// Rosters and the names in archives may come in a code page, which nothing in them names.
#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "common/input_error.h"
#include "common/text.h"

namespace warplab {

// As the user has named it, with --encoding or in course.toml. It holds only for text that is not Unicode.
using Encoding = std::optional<std::string>;

// The encodings are named as for iconv. Returns nothing if the bytes are not valid in the first.
std::optional<std::string> recode(std::string_view bytes, const char* from, const char* to = "UTF-8");
inline bool is_encoding(const std::string& name) { return !name.empty() && recode("", name.c_str()); }

// Returns nothing if the bytes are neither UTF-8 nor in the encoding.
inline std::optional<std::string> decoded(std::string_view bytes, const Encoding& encoding) {
  const std::optional<std::string> text = recode(bytes, "UTF-8");
  return text || !encoding ? text : recode(bytes, encoding->c_str());
}

// Stops the command: without the names, marks would reach the wrong students.
class UnknownEncoding : public InputError {
 public:
  UnknownEncoding(const std::string& subject, const Encoding& tried, const std::string& example)
      : InputError(subject + (tried ? " is neither UTF-8 nor " + *tried : " is not UTF-8") +
                   "; name its encoding with --encoding NAME, such as " + example +
                   ", or with the key encoding in course.toml") {}
};

}  // namespace warplab
