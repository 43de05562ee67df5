// Bytes, written as the values of a source type.
#pragma once
#include <functional>

#include "grader/emulator/debugger/dwarf.h"

namespace warplab::emulator::debugger {

// A type without its qualifiers and aliases. An array of several dimensions is an array of arrays.
class SourceType {
 public:
  // Null is void.
  explicit SourceType(const Entry* entry);

  bool is(Tag tag) const { return entry_ != nullptr && (indexed_ ? Tag::array : entry_->tag) == tag; }
  bool is_reference() const { return is(Tag::reference) || is(Tag::rvalue_reference); }
  bool has_members() const { return is(Tag::structure) || is(Tag::class_type) || is(Tag::union_type); }
  const Entry* entry() const { return entry_; }
  std::uint64_t bytes() const;
  // Of an array. It is 0 if the source gives none.
  std::uint64_t length() const;
  // An array's element, or what a pointer points to.
  SourceType inner() const;
  // The array that a pointer is the start of.
  SourceType indexed() const;
  // Such as "float[8][5]".
  std::string name() const;

 private:
  const Entry* entry_;
  unsigned dimension_ = 0;
  bool indexed_ = false;
};

struct Contents {
  std::vector<std::byte> bytes{};
  std::vector<std::uint8_t> set{};  // for each byte; empty if all are

  static Contents of(const std::byte* first, std::size_t count) { return {{first, first + count}}; }
  // Of the first eight bytes.
  std::uint64_t bits() const;
  // It ends early where this does.
  Contents part(std::size_t offset, std::size_t count) const;
};

using DescribePointer = std::function<std::string(std::uint64_t address, SourceType pointer)>;

std::string value_text(SourceType type, const Contents& contents, const DescribePointer& describe_pointer);

// Such as "[2][5] = 0" or "[4…7] = {1, 2, 3, 4}", for bytes that start at `offset` in an object of that type.
std::string element_text(SourceType type, std::uint64_t offset, const Contents& contents,
                         const DescribePointer& describe_pointer);

std::string hexadecimal(std::uint64_t value);

}  // namespace warplab::emulator::debugger
