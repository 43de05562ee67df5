// The part of DWARF 2 that names a PTX file's functions, scopes, variables and types.
#pragma once
#include <optional>
#include <vector>

#include "grader/emulator/debugger/section.h"
#include "grader/emulator/ptx/module.h"

namespace warplab::emulator::debugger {

// These have DWARF's numbers.
enum class Tag : std::uint16_t {
  array = 0x01,
  class_type = 0x02,
  enumeration = 0x04,
  parameter = 0x05,
  block = 0x0b,
  member = 0x0d,
  pointer = 0x0f,
  reference = 0x10,
  structure = 0x13,
  alias = 0x16,
  union_type = 0x17,
  inheritance = 0x1c,
  inlined_call = 0x1d,
  dimension = 0x21,
  base_type = 0x24,
  const_type = 0x26,
  function = 0x2e,
  variable = 0x34,
  volatile_type = 0x35,
  restrict_type = 0x37,
  rvalue_reference = 0x42
};
enum class Encoding : std::uint8_t { none = 0, boolean = 2, floating = 4, signed_integer = 5, signed_char = 6 };

// The statements from one label up to another.
struct Range {
  std::string_view first{};
  std::string_view end{};

  // One without labels holds all.
  bool holds(const Function& function, std::size_t statement) const;
};

// Where a variable is, within a range.
struct Home {
  enum class Is : std::uint8_t { in_register, behind_register, at_symbol };

  Is is = Is::in_register;
  std::string name{};  // of the register or the symbol
  std::int64_t offset = 0;
  Range range{};
};

// DWARF's "debugging information entry". Each kind uses a few of the fields.
struct Entry {
  Tag tag{};
  std::string_view name{};
  const Entry* type = nullptr;
  const Entry* origin = nullptr;  // the declaration, or the function or variable before it was inlined
  std::vector<const Entry*> children{};
  int line = 0;  // of a declaration, or of an inlined call
  int file = 0;  // of an inlined call
  Range range{};
  std::vector<Home> homes{};
  std::optional<std::uint64_t> constant{};
  Encoding encoding = Encoding::none;
  std::uint64_t bytes = 0;
  std::uint64_t count = 0;                // of a dimension
  std::optional<std::uint64_t> offset{};  // of a member, unless it is static or a bit field
};

// What it cannot make sense of, it leaves out. It refers to the module's text.
class Dwarf {
 public:
  explicit Dwarf(const Module& module);
  Dwarf(const Dwarf&) = delete;
  Dwarf& operator=(const Dwarf&) = delete;

  // Both are null if there is none.
  const Entry* entry_of(const Function& function) const;
  const Entry* variable_at(std::string_view symbol) const;

 private:
  Section info_;
  std::map<std::size_t, Entry> entries_;  // by offset
};

}  // namespace warplab::emulator::debugger
