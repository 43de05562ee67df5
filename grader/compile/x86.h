// Sorts x86-64 instructions into the classes that the labs' rules speak of.
#pragma once
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "grader/compile/object.h"

namespace warplab {

struct Instruction {
  CodeAddress address;
  std::string mnemonic;
  std::string text;                            // in AT&T syntax
  std::string extension;                       // as Zydis names it, such as SSE2
  int vector_bits = 0;                         // of the widest vector or mask register that it names
  std::optional<std::uint64_t> jump_target{};  // of a conditional jump, within its section
};

std::vector<Instruction> instructions_in(const Object& object, const std::set<std::string>& sections);

// All of these are false for an instruction that names no vector or mask register.
bool is_packed_arithmetic(const Instruction& instruction);
bool is_128_bit_multiply(const Instruction& instruction);
bool is_256_bit_multiply(const Instruction& instruction);
bool is_past_sse2(const Instruction& instruction);
bool is_past_avx2(const Instruction& instruction);

}  // namespace warplab
