#include "grader/emulator/debugger/values.h"

#include <algorithm>
#include <charconv>

#include "grader/emulator/arithmetic/small_floats.h"
#include "grader/emulator/machine.h"

namespace warplab::emulator::debugger {
namespace {

constexpr std::size_t most_parts_shown = 8;
constexpr std::size_t most_struct_text = 140;  // a longer one leaves out what is nested in it
constexpr std::size_t most_array_bytes = 64;   // a larger one is shown only by its type

template <class Number, class... Base>
std::string digits_of(Number number, Base... base) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number, base...).ptr};
}

// They are structs in the source, but numbers to their user.
bool is_small_float(SourceType type) {
  return type.has_members() && (type.entry()->name == "__half" || type.entry()->name == "__nv_bfloat16");
}

std::string number_text(const Entry& type, std::uint64_t bits) {
  const unsigned unused = 64 - 8 * type.bytes;
  const std::int64_t with_sign = static_cast<std::int64_t>(bits << unused) >> unused;
  if (type.name == "__half") return digits_of(from_half(bits));
  if (type.name == "__nv_bfloat16") return digits_of(from_bfloat(bits));
  if (type.tag == Tag::enumeration) {
    for (const Entry* named : type.children) {
      if (named->constant && *named->constant << unused == bits << unused) return plain_name(std::string(named->name));
    }
    return std::to_string(with_sign);
  }
  if (type.encoding == Encoding::boolean) return bits != 0 ? "true" : "false";
  if (type.encoding == Encoding::signed_integer || type.encoding == Encoding::signed_char)
    return std::to_string(with_sign);
  if (type.encoding != Encoding::floating) return std::to_string(bits);
  if (type.bytes == 8) return digits_of(std::bit_cast<double>(bits));
  return digits_of(type.bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : from_half(bits));
}

std::string in_braces(const std::vector<std::string>& parts) {
  std::string text;
  for (std::size_t i = 0; i < std::min(parts.size(), most_parts_shown); ++i) text += (i == 0 ? "" : ", ") + parts[i];
  return "{" + text + (parts.size() > most_parts_shown ? ", …}" : "}");
}

std::string elements_text(SourceType element, const Contents& contents, const DescribePointer& describe_pointer) {
  std::vector<std::string> parts;
  for (std::size_t offset = 0; element.bytes() != 0 && offset < contents.bytes.size(); offset += element.bytes()) {
    parts.push_back(value_text(element, contents.part(offset, element.bytes()), describe_pointer));
  }
  return in_braces(parts);
}

std::string members_text(const Entry& type, const Contents& contents, const DescribePointer& describe_pointer) {
  std::vector<std::string> parts;
  std::vector<std::string> short_parts;
  for (const Entry* member : type.children) {
    if (!member->offset) continue;
    const SourceType own(member->type);
    const std::string label = member->name.empty() ? "" : std::string(member->name) + " = ";
    const std::string value = value_text(own, contents.part(*member->offset, own.bytes()), describe_pointer);
    parts.push_back(label + value);
    short_parts.push_back(label + (value.starts_with('{') ? "{…}" : value));
  }
  const std::string whole = in_braces(parts);
  return whole.size() <= most_struct_text ? whole : in_braces(short_parts);
}

}  // namespace

SourceType::SourceType(const Entry* entry) : entry_(entry) {
  while (is(Tag::alias) || is(Tag::const_type) || is(Tag::volatile_type) || is(Tag::restrict_type))
    entry_ = entry_->type;
}

std::uint64_t SourceType::bytes() const {
  if (is(Tag::pointer) || is_reference()) return 8;
  if (is(Tag::array)) return length() * inner().bytes();
  return entry_ == nullptr ? 0 : entry_->bytes;
}

std::uint64_t SourceType::length() const {
  const std::uint64_t count = dimension_ < entry_->children.size() ? entry_->children[dimension_]->count : 0;
  return count == UINT64_MAX ? 0 : count;
}

SourceType SourceType::inner() const {
  if (!is(Tag::array) || dimension_ + 1 >= entry_->children.size()) return SourceType(entry_->type);
  SourceType row = *this;
  ++row.dimension_;
  return row;
}

SourceType SourceType::indexed() const {
  SourceType array = *this;
  array.indexed_ = true;
  return array;
}

std::string SourceType::name() const {
  std::string dimensions;
  SourceType element = *this;
  for (; element.is(Tag::array); element = element.inner()) {
    dimensions += "[" + (element.length() == 0 ? "" : std::to_string(element.length())) + "]";
  }
  if (element.is(Tag::pointer)) return element.inner().name() + "*" + dimensions;
  return std::string(element.entry_ == nullptr ? "void" : element.entry_->name) + dimensions;
}

std::uint64_t Contents::bits() const {
  std::uint64_t first = 0;
  std::copy_n(bytes.begin(), std::min(bytes.size(), sizeof first), reinterpret_cast<std::byte*>(&first));
  return first;
}

Contents Contents::part(std::size_t offset, std::size_t count) const {
  offset = std::min(offset, bytes.size());
  count = std::min(count, bytes.size() - offset);
  Contents piece = of(bytes.data() + offset, count);
  if (!set.empty()) piece.set.assign(set.data() + offset, set.data() + offset + count);
  return piece;
}

std::string value_text(SourceType type, const Contents& contents, const DescribePointer& describe_pointer) {
  if (type.bytes() == 0 || (type.is(Tag::array) && type.bytes() > most_array_bytes)) return "(" + type.name() + ")";
  if (contents.bytes.size() < type.bytes()) return "(unknown)";
  if (!contents.set.empty() && std::all_of(contents.set.begin(), contents.set.end(), std::logical_not{})) {
    return "(not set)";
  }
  if (type.is(Tag::array)) return elements_text(type.inner(), contents, describe_pointer);
  if (type.has_members() && !is_small_float(type)) return members_text(*type.entry(), contents, describe_pointer);
  if (type.is(Tag::pointer) || type.is_reference()) return describe_pointer(contents.bits(), type);
  return type.bytes() <= 8 ? number_text(*type.entry(), contents.bits()) : "(" + type.name() + ")";
}

std::string element_text(SourceType type, std::uint64_t offset, const Contents& contents,
                         const DescribePointer& describe_pointer) {
  const std::size_t bytes = contents.bytes.size();
  std::string path;
  while (type.is(Tag::array)) {
    type = type.inner();
    const std::uint64_t size = std::max<std::uint64_t>(type.bytes(), 1);
    path += "[" + std::to_string(offset / size);
    if (bytes > size && offset % size == 0 && type.bytes() != 0) {
      return path + "…" + std::to_string((offset + bytes - 1) / size) +
             "] = " + elements_text(type, contents, describe_pointer);
    }
    path += "]";
    offset %= size;
  }
  if (offset == 0 && bytes == type.bytes()) return path + " = " + value_text(type, contents, describe_pointer);
  if (type.has_members()) {
    for (const Entry* member : type.entry()->children) {
      const SourceType own(member->type);
      if (!member->offset || offset < *member->offset || offset + bytes > *member->offset + own.bytes()) continue;
      path += member->name.empty() ? "" : "." + std::string(member->name);
      return path + element_text(own, offset - *member->offset, contents, describe_pointer);
    }
  }
  return path + " (" + std::to_string(bytes) + " bytes from its byte " + std::to_string(offset) + ")" +
         (bytes <= 8 ? " = " + hexadecimal(contents.bits()) : "");
}

std::string hexadecimal(std::uint64_t value) { return "0x" + digits_of(value, 16); }

}  // namespace warplab::emulator::debugger
