#include "grader/compile/x86.h"

#include <span>

#include "common/text.h"
#include "grader/compile/build_folder.h"

namespace warplab {
namespace {

constexpr std::uint8_t evex = 0x62;
constexpr std::uint8_t xop = 0x8f;

// The mnemonic as SSE spells it.
std::string_view stem(const Instruction& instruction) {
  return std::string_view(instruction.mnemonic).substr(instruction.mnemonic.starts_with('v') ? 1 : 0);
}

bool is_packed_float(std::string_view name) { return name.ends_with("ps") || name.ends_with("pd"); }

bool is_packed_multiply(const Instruction& instruction) {
  const std::string_view name = stem(instruction);
  return starts_with_any(name, {"pmul", "pmadd", "pdp"}) ||
         (is_packed_float(name) && starts_with_any(name, {"mul", "fmadd", "fmsub", "fnm", "dp"}));
}

// The encoding after the legacy and REX prefixes.
std::span<const std::uint8_t> opcode(const Instruction& instruction) {
  static const std::set<std::uint8_t> legacy{0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0x67, 0xf0, 0xf2, 0xf3};
  std::span<const std::uint8_t> bytes = instruction.bytes;
  while (bytes.size() > 1 && (legacy.contains(bytes[0]) || (bytes[0] & 0xf0) == 0x40)) bytes = bytes.subspan(1);
  return bytes;
}

}  // namespace

std::vector<Instruction> instructions_in(const Object& object, const std::set<std::string>& sections) {
  const std::string listing = object.build_folder->output_of({"objdump", "--disassemble", "--wide", object.path});
  std::vector<Instruction> found;
  std::string section;
  // "  1f:<tab>66 0f f5 c1 <tab>pmaddwd %xmm1,%xmm0"
  for (const std::string_view line : split(listing, '\n')) {
    if (line.starts_with("Disassembly of section ")) section = between(line, "section ", ":");
    const std::vector<std::string_view> fields = split(line, '\t');
    if (fields.size() != 3 || !sections.contains(section)) continue;
    const std::vector<std::string> text = words(fields[2].substr(0, fields[2].find_first_of("#<")));
    if (text.size() < 2) continue;
    Instruction instruction{
        {section, leading_number<std::uint64_t>(trim(fields[0]), 16)}, {}, text[text.size() - 2], text.back()};
    for (const std::string& byte : words(fields[1])) instruction.bytes.push_back(leading_number(byte, 16));
    if (!instruction.bytes.empty()) found.push_back(std::move(instruction));
  }
  return found;
}

std::vector<Instruction> vector_instructions(const Object& object, const std::set<std::string>& sections) {
  std::vector<Instruction> found = instructions_in(object, sections);
  std::erase_if(
      found, [](const Instruction& each) { return !contains(each.operands, "mm") && !contains(each.operands, "%k"); });
  return found;
}

bool is_packed_arithmetic(const Instruction& instruction) {
  const std::string_view name = stem(instruction);
  return is_packed_multiply(instruction) ||
         starts_with_any(name, {"padd", "psub", "pavg", "psad", "mpsad", "pmin", "pmax", "pabs", "phadd", "phsub",
                                "psign", "psra", "pack"}) ||
         (is_packed_float(name) &&
          starts_with_any(name, {"add", "sub", "div", "sqrt", "rsqrt", "rcp", "min", "max", "hadd", "hsub"}));
}

bool is_128_bit_multiply(const Instruction& instruction) {
  return is_packed_multiply(instruction) && contains(instruction.operands, "%xmm");
}

bool is_256_bit_multiply(const Instruction& instruction) {
  return is_packed_multiply(instruction) && contains(instruction.operands, "%ymm");
}

bool is_past_sse2(const Instruction& instruction) {
  // SSE2 and all before it lie in the opcode map 0F, which they share only with SSE3 and AMD's SSE4a.
  const std::span<const std::uint8_t> bytes = opcode(instruction);
  if (bytes.size() < 2 || bytes[0] != 0x0f || bytes[1] == 0x38 || bytes[1] == 0x3a) return true;
  return starts_with_any(instruction.mnemonic, {"addsub", "hadd", "hsub", "movddup", "movshdup", "movsldup", "lddqu",
                                                "extrq", "insertq", "movntss", "movntsd"});
}

bool is_past_avx2(const Instruction& instruction) {
  const std::uint8_t first = opcode(instruction)[0];
  return first == evex || first == xop || contains(instruction.operands, "%k") ||
         contains(instruction.operands, "%tmm") ||
         starts_with_any(stem(instruction), {"pdp", "pmadd52", "gf2p8", "cvtne", "bcstne"});
}

}  // namespace warplab
