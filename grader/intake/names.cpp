#include "grader/intake/names.h"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "common/text.h"

namespace warplab {
namespace {

std::string mapped(std::string_view bytes, int options) {
  std::string text = to_utf8(bytes);
  utf8proc_uint8_t* result = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                                             &result, static_cast<utf8proc_option_t>(options | UTF8PROC_COMPOSE));
  const std::unique_ptr<void, void (*)(void*)> owner(result, std::free);
  if (size >= 0) text.assign(reinterpret_cast<const char*>(result), size);
  return text;
}

}  // namespace

std::string composed(std::string_view bytes) { return mapped(bytes, 0); }

std::string folded(std::string_view name) { return mapped(trim(name), UTF8PROC_CASEFOLD); }

std::vector<std::string> name_words(std::string_view name, bool keep_accents) {
  std::string text = mapped(name, UTF8PROC_CASEFOLD | UTF8PROC_COMPAT | (keep_accents ? 0 : UTF8PROC_STRIPMARK));
  std::erase(text, '\'');
  for (char& byte : text) {
    if (std::ispunct(static_cast<unsigned char>(byte)) != 0) byte = ' ';
  }
  return words(text);
}

}  // namespace warplab
