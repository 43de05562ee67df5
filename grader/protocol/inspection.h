// What the program `inspect` prints about an object file or a program. Each record is a fixed number of fields, and
// each field ends in a zero byte, since a name may hold any other. Numbers are decimal, and flags 0 or 1.
//
//   inspect sections FILE     name, alignment, is code, is read-only
//   inspect symbols FILE      name, section, address, bytes, is exported, is a function, is data, is an ifunc,
//                             cannot be made local
//   inspect references FILE   section, offset, target symbol or section
//   inspect code FILE         section, offset, mnemonic, text, extension, bits of its widest vector register,
//                             target of a conditional jump or nothing
//   inspect lines FILE SECTION ADDRESS...
//                             address, source file, line; then the same for each call that was inlined there.
//                             SECTION is empty for a linked program
#pragma once
#include <cstddef>

namespace warplab {

inline constexpr std::size_t section_fields = 4;
inline constexpr std::size_t symbol_fields = 9;
inline constexpr std::size_t reference_fields = 3;
inline constexpr std::size_t instruction_fields = 7;
inline constexpr std::size_t line_fields = 3;

}  // namespace warplab
