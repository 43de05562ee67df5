#pragma once
#include <cstdint>
#include <string_view>

#include "grader/emulator/ptx/module.h"

namespace warplab::emulator {

// A token is a word with its dots (ld.global.f32), one directive (.reg), a number, a string or one other character.
// All that expects something throws SyntaxError.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) { take(); }

  // Empty at the end.
  std::string_view peek() const { return next_; }
  bool at_word() const;
  bool at_number() const;
  bool at_directive() const { return next_.size() > 1 && next_[0] == '.'; }

  std::string_view take();
  bool take(std::string_view token);
  void expect(std::string_view token);
  std::string_view word();
  std::uint64_t integer();
  Operand number();
  // Returns the text before that token, which it takes too.
  std::string_view skip_past(std::string_view token);
  [[noreturn]] void refuse() const;

 private:
  std::string_view next_;
  std::string_view rest_;
};

}  // namespace warplab::emulator
