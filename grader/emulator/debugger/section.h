// A debugging section of a PTX file, which lists its bytes in directives such as `.b8 1, 2` and `.b64 label`.
#pragma once
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace warplab::emulator::debugger {

struct Section {
  explicit Section(std::string_view directives);

  std::string bytes;                                // a symbol counts as 0, plus what is added to it
  std::map<std::size_t, std::string_view> symbols;  // by offset
};

// Past the end of its section, it reads zeros.
class Cursor {
 public:
  Cursor(const Section& section, std::size_t offset) : section_(section), offset_(offset) {}

  std::size_t offset() const { return offset_; }
  bool at_end() const { return offset_ >= section_.bytes.size(); }
  void skip(std::size_t bytes);

  std::uint64_t fixed(unsigned bytes);
  std::uint64_t leb128();
  std::int64_t signed_leb128();
  std::string_view text();
  // Reads an address. It is empty if it is only a number.
  std::string_view symbol();

 private:
  const Section& section_;
  std::size_t offset_;
};

}  // namespace warplab::emulator::debugger
