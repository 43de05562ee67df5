// Sorts x86-64 instructions into the classes that the labs' rules speak of.
#pragma once
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "grader/compile/object.h"

namespace warplab {

struct Instruction {
  CodeAddress address;
  std::vector<std::uint8_t> bytes;
  std::string mnemonic;
  std::string operands;
};

// Those that have operands.
std::vector<Instruction> instructions_in(const Object& object, const std::set<std::string>& sections);
// Those of the sections' instructions that name a vector or mask register.
std::vector<Instruction> vector_instructions(const Object& object, const std::set<std::string>& sections);

bool is_packed_arithmetic(const Instruction& instruction);
bool is_128_bit_multiply(const Instruction& instruction);
bool is_256_bit_multiply(const Instruction& instruction);
bool is_past_sse2(const Instruction& instruction);
bool is_past_avx2(const Instruction& instruction);

}  // namespace warplab
