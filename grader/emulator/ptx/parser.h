#pragma once
#include <stdexcept>
#include <string_view>

#include "grader/emulator/ptx/module.h"

namespace warplab::emulator {

class SyntaxError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Takes any bytes at all. A statement that it cannot read gets an empty opcode, so that only running it fails.
// Throws SyntaxError.
Module parse_ptx(std::string_view text);

}  // namespace warplab::emulator
