// Makes a case of each form of an instruction.
#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "tests/instructions/cases.h"

namespace warplab::instructions {

// By how much a float may differ from the GPU's. It is enough to be within either bound.
struct Tolerance {
  std::uint64_t ulps = 0;
  double absolute = 0;
};

// In `text`, <a,b,> stands for each of a, b and nothing, and $ for each of `types`. In `signature` too, $ is that type.
//
// The signature names the kinds (see operands.h) of the results %d and %q, then has `=`, and then those of the sources
// %a, %b, %c and %e. A text with no operands gets these, in order. A text may have several statements. It has the
// predicate %odd, the registers %r, %r2 and %rd, and the addresses %global, %shared and %local of 16 bytes of its own.
struct Forms {
  std::string text;
  std::string signature;
  std::string types = "";
  Tolerance tolerance{};
  // Whether PTX says what the result is for these sources. Without it, it always does.
  bool (*defined)(const std::vector<std::uint64_t>& sources) = nullptr;
};

// Each form is run on so many rows of operands, a multiple of 16. WARPLAB_OPERAND_ROWS overrides that, for a search
// that is too large to keep.
void add_forms(Cases& cases, unsigned rows, const std::vector<Forms>& table);

}  // namespace warplab::instructions
