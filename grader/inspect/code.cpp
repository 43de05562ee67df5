// Decodes x86-64 machine code with Zydis.
#include <Zydis/Zydis.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "grader/inspect/elf_file.h"

namespace warplab::inspect {
namespace {

using Bytes = std::span<const std::uint8_t>;

struct Decoded {
  ZydisDecodedInstruction instruction{};
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands{};
  std::array<char, 96> text{};
};

#if __has_include(<Zydis/Disassembler.h>)
std::optional<Decoded> decode(Bytes bytes, std::uint64_t address) {
  ZydisDisassembledInstruction found;
  if (!ZYAN_SUCCESS(ZydisDisassembleATT(ZYDIS_MACHINE_MODE_LONG_64, address, bytes.data(), bytes.size(), &found)))
    return std::nullopt;
  return Decoded{found.info, std::to_array(found.operands), std::to_array(found.text)};
}
#else  // Zydis 3, as in Ubuntu 22.04
std::optional<Decoded> decode(Bytes bytes, std::uint64_t address) {
  ZydisDecoder decoder;
  ZydisFormatter formatter;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_ADDRESS_WIDTH_64);
  ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_ATT);
  Decoded decoded;
  if (!ZYAN_SUCCESS(ZydisDecoderDecodeBuffer(&decoder, bytes.data(), bytes.size(), &decoded.instruction)))
    return std::nullopt;
  decoded.operands = std::to_array(decoded.instruction.operands);
  ZydisFormatterFormatInstruction(&formatter, &decoded.instruction, decoded.text.data(), decoded.text.size(), address);
  return decoded;
}
#endif

// Mask and tile registers count as vector registers too.
int widest_vector_register(const Decoded& decoded) {
  static const std::map<ZydisRegisterClass, int> bits{{ZYDIS_REGCLASS_MMX, 64},  {ZYDIS_REGCLASS_MASK, 64},
                                                      {ZYDIS_REGCLASS_XMM, 128}, {ZYDIS_REGCLASS_YMM, 256},
                                                      {ZYDIS_REGCLASS_ZMM, 512}, {ZYDIS_REGCLASS_TMM, 8192}};
  int widest = 0;
  for (const ZydisDecodedOperand& operand : std::span(decoded.operands).first(decoded.instruction.operand_count)) {
    if (operand.type != ZYDIS_OPERAND_TYPE_REGISTER || operand.visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN) continue;
    const auto found = bits.find(ZydisRegisterGetClass(operand.reg.value));
    if (found != bits.end()) widest = std::max(widest, found->second);
  }
  return widest;
}

std::string conditional_jump_target(const Decoded& decoded, std::uint64_t address) {
  ZyanU64 target = 0;
  const bool jumps =
      decoded.instruction.meta.category == ZYDIS_CATEGORY_COND_BR &&
      ZYAN_SUCCESS(ZydisCalcAbsoluteAddress(&decoded.instruction, decoded.operands.data(), address, &target));
  return jumps ? std::to_string(target) : "";
}

// Returns the instruction's length.
std::size_t print_instruction(const std::string& section, Bytes bytes, std::uint64_t offset) {
  if (const std::optional<Decoded> decoded = decode(bytes, offset)) {
    const ZydisDecodedInstruction& instruction = decoded->instruction;
    print_record<Listed::instruction>(section, offset, ZydisMnemonicGetString(instruction.mnemonic),
                                      decoded->text.data(), ZydisISAExtGetString(instruction.meta.isa_ext),
                                      widest_vector_register(*decoded), conditional_jump_target(*decoded, offset));
    return instruction.length;
  }
  // A VEX or EVEX prefix that Zydis cannot decode belongs to an extension that is newer than Zydis.
  if (bytes[0] == 0xc4 || bytes[0] == 0xc5 || bytes[0] == 0x62)
    print_record<Listed::instruction>(section, offset, "unknown", "an unknown vector instruction", "UNKNOWN", 128, "");
  return 1;
}

}  // namespace

void print_code(const ElfFile& file) {
  // Decoding starts afresh at each symbol, so that stray bytes before one cannot hide the instructions after it.
  std::map<std::size_t, std::set<std::uint64_t>> starts;
  for (const ElfSymbol& symbol : file.symbols) starts[symbol.section].insert(symbol.entry.st_value);
  for (std::size_t index = 0; index < file.sections.size(); ++index) {
    const ElfSection& section = file.sections[index];
    const Elf_Data* const data =
        (section.header.sh_flags & SHF_EXECINSTR) == 0 ? nullptr : elf_rawdata(section.handle, nullptr);
    if (data == nullptr || data->d_buf == nullptr) continue;
    const Bytes bytes(static_cast<const std::uint8_t*>(data->d_buf), data->d_size);
    for (std::uint64_t offset = 0; offset < bytes.size();) {
      const auto next_start = starts[index].upper_bound(offset);
      offset += print_instruction(section.name, bytes.subspan(offset), offset);
      if (next_start != starts[index].end()) offset = std::min(offset, *next_start);
    }
  }
}

}  // namespace warplab::inspect
