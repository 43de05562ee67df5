// Edge values and random values for the operands of an instruction.
#pragma once
#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "grader/emulator/arithmetic/small_floats.h"

namespace warplab::instructions {

// What a register holds. Its name is a PTX type, or one of these integers of 32 bits:
//   count    a shift, or a place or a length in bits: mostly small, sometimes too large
//   lane     0 to 31
//   offset   -34 to 34
//   segment  the third source of a shuffle
// or `vote`, `same32` and `same64`: a predicate or an integer on which many lanes of a warp agree.
struct OperandKind {
  explicit OperandKind(const std::string& kind_name);

  std::string name;
  bool predicate = false;
  unsigned bytes = 4;                             // in memory. A register has at least two
  unsigned elements = 1;                          // 2 for f16x2 and its kin
  std::optional<emulator::FloatFormat> format{};  // of an element
};

// The sources for one execution. The first rows go through the edges in order.
std::vector<std::uint64_t> operand_row(const std::vector<OperandKind>& kinds, unsigned row, std::mt19937_64& random);

}  // namespace warplab::instructions
