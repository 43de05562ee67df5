#include "grader/course/names.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <stdexcept>

#include "common/text.h"

namespace warplab {
namespace {

using icu::Normalizer2;
using icu::UnicodeString;

UnicodeString from_utf8(std::string_view bytes) {
  return UnicodeString::fromUTF8({bytes.data(), static_cast<std::int32_t>(bytes.size())});
}

std::string utf8_of(const UnicodeString& text) {
  std::string bytes;
  return text.toUTF8String(bytes);
}

UnicodeString normalised(const UnicodeString& text, const Normalizer2* (*form)(UErrorCode&)) {
  UErrorCode status = U_ZERO_ERROR;
  const Normalizer2* const normalizer = form(status);
  if (U_FAILURE(status)) throw std::runtime_error(std::string("ICU lacks its data: ") + u_errorName(status));
  return normalizer->normalize(text, status);
}

UnicodeString without_marks(const UnicodeString& text) {
  const UnicodeString parts = normalised(text, Normalizer2::getNFDInstance);
  UnicodeString bare;
  for (std::int32_t at = 0; at < parts.length(); at = parts.moveIndex32(at, 1)) {
    if (u_charType(parts.char32At(at)) != U_NON_SPACING_MARK) bare.append(parts.char32At(at));
  }
  return normalised(bare, Normalizer2::getNFCInstance);
}

}  // namespace

std::string composed(std::string_view bytes) {
  return utf8_of(normalised(from_utf8(bytes), Normalizer2::getNFCInstance));
}

std::string folded(std::string_view name) {
  return utf8_of(normalised(from_utf8(trim(name)).foldCase(), Normalizer2::getNFCInstance));
}

std::string compatibility_form(std::string_view text) {
  return utf8_of(normalised(from_utf8(text), Normalizer2::getNFKCInstance));
}

std::string common_prefix(const std::set<std::string>& names, char separator) {
  if (names.size() < 2) return "";
  const std::string& first = *names.begin();
  const std::string& last = *names.rbegin();
  const std::string shared(first.begin(), std::mismatch(first.begin(), first.end(), last.begin(), last.end()).first);
  return shared.substr(0, shared.rfind(separator) + 1);
}

std::vector<std::string> name_words(std::string_view name, bool keep_accents) {
  const UnicodeString plain = normalised(from_utf8(name), Normalizer2::getNFKCCasefoldInstance);
  std::string text = replace_all(utf8_of(keep_accents ? plain : without_marks(plain)), "’", "");
  std::erase(text, '\'');
  for (char& byte : text) {
    if (std::ispunct(static_cast<unsigned char>(byte)) != 0) byte = ' ';
  }
  return words(text);
}

}  // namespace warplab
