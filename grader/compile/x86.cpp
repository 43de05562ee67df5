#include "grader/compile/x86.h"

#include "common/text.h"
#include "grader/compile/inspector.h"

namespace warplab {
namespace {

// The mnemonic as SSE spells it; empty unless it is a vector instruction.
std::string_view stem(const Instruction& instruction) {
  if (instruction.vector_bits == 0) return {};
  return std::string_view(instruction.mnemonic).substr(instruction.mnemonic.starts_with('v') ? 1 : 0);
}

bool is_packed_float(std::string_view name) { return name.ends_with("ps") || name.ends_with("pd"); }

bool is_packed_multiply(const Instruction& instruction) {
  const std::string_view name = stem(instruction);
  return starts_with_any(name, {"pmul", "pmadd", "pdp"}) ||
         (is_packed_float(name) && starts_with_any(name, {"mul", "fmadd", "fmsub", "fnm", "dp"}));
}

bool belongs_to(const Instruction& instruction, std::string_view extensions) {
  const std::vector<std::string_view> names = split(extensions, ' ');
  return std::find(names.begin(), names.end(), instruction.extension) != names.end();
}

}  // namespace

std::vector<Instruction> instructions_in(const Object& object, const std::set<std::string>& sections) {
  std::vector<Instruction> found;
  for (const auto& [section, offset, mnemonic, text, extension, bits, target] :
       records_in<Listed::instruction>(inspect(*object.build_folder, "code", object.path))) {
    if (!sections.contains(section)) continue;
    found.push_back({{section, number_field(offset)}, mnemonic, text, extension, leading_number(bits)});
    if (!target.empty()) found.back().jump_target = number_field(target);
  }
  return found;
}

// Moves, shuffles and bitwise operations are left out, since compilers use them in scalar code too.
bool is_packed_arithmetic(const Instruction& instruction) {
  const std::string_view name = stem(instruction);
  return is_packed_multiply(instruction) ||
         starts_with_any(name, {"padd", "psub", "pavg", "psad", "mpsad", "pmin", "pmax", "pabs", "phadd", "phsub",
                                "psign", "psra", "pack"}) ||
         (is_packed_float(name) &&
          starts_with_any(name, {"add", "sub", "div", "sqrt", "rsqrt", "rcp", "min", "max", "hadd", "hsub"}));
}

bool is_128_bit_multiply(const Instruction& instruction) {
  return is_packed_multiply(instruction) && instruction.vector_bits == 128;
}

bool is_256_bit_multiply(const Instruction& instruction) {
  return is_packed_multiply(instruction) && instruction.vector_bits == 256;
}

bool is_past_sse2(const Instruction& instruction) {
  return instruction.vector_bits > 0 && !belongs_to(instruction, "MMX SSE SSE2");
}

bool is_past_avx2(const Instruction& instruction) {
  return is_past_sse2(instruction) &&
         !belongs_to(
             instruction,
             "SSE3 SSSE3 SSE4 SSE4A AVX AVX2 AVX2GATHER FMA FMA4 F16C AES AVXAES VAES PCLMULQDQ VPCLMULQDQ SHA");
}

}  // namespace warplab
