// What the program `inspect` prints about an object file or a program. Each record is its kind and then a fixed number
// of fields. Each of those ends in a zero byte, since a name may hold any other. Numbers are decimal, and flags 0 or 1.
//
//   inspect object FILE                     its sections, symbols and references
//   inspect symbols FILE
//   inspect code FILE                       its instructions
//   inspect lines FILE SECTION ADDRESS...   for each address its line, and then that of each call that was inlined
//                                           there. SECTION is empty for a linked program
#pragma once
#include <array>
#include <cstddef>

namespace warplab {

enum class Listed {
  section,      // name, alignment, is code, is read-only
  symbol,       // name, section, address, bytes, is exported, is a function, is data, is an ifunc, cannot be made local
  reference,    // section, offset, target symbol or section
  instruction,  // section, offset, mnemonic, text, extension, widest vector register, target of a conditional jump
  line          // address, source file, line
};

inline constexpr std::array<std::size_t, 5> field_counts{4, 9, 3, 7, 3};

constexpr std::size_t fields_of(Listed kind) { return field_counts.at(static_cast<std::size_t>(kind)); }

}  // namespace warplab
