#include "grader/emulator/decoder.h"

#include <algorithm>

#include "grader/emulator/translation/translation.h"

namespace warplab::emulator {
namespace {

void negate_predicate(const Instruction& instruction, Warp& warp, Lanes lanes) {
  for_lanes(lanes, [&](unsigned lane) {
    warp.values<std::uint32_t>(instruction.operands[0])[lane] =
        warp.values<std::uint32_t>(instruction.operands[1])[lane] ^ 1;
  });
}

void read_clock(const Instruction& instruction, Warp& warp, Lanes lanes) {
  // It only has to advance, so that a loop which waits for it ends.
  static thread_local std::uint64_t cycles = 0;
  cycles += 1000;
  for_lanes(lanes, [&](unsigned lane) { warp.values<std::uint64_t>(instruction.operands[0])[lane] = cycles; });
}

bool only_moves_bits(const std::string& opcode) {
  constexpr std::array opcodes{"and", "or", "shl", "shr", "prmt", "bfi", "bfe", "lop3"};
  return std::find(opcodes.begin(), opcodes.end(), opcode) != opcodes.end();
}

}  // namespace

Decoder::Decoder(Translation& translation, const Statement& statement)
    : translation_(translation), statement_(statement), left_(statement.modifiers.begin(), statement.modifiers.end()) {}

const Operand& Decoder::operand(std::size_t index) const {
  if (index >= operand_count()) throw UnknownForm{};
  return statement_.operands[index];
}

bool Decoder::take(std::string_view modifier) {
  const auto found = std::find(left_.begin(), left_.end(), modifier);
  if (found == left_.end()) return false;
  left_.erase(found);
  return true;
}

std::optional<unsigned> Decoder::take_one_of(std::initializer_list<std::string_view> modifiers) {
  const auto found = std::find_first_of(left_.begin(), left_.end(), modifiers.begin(), modifiers.end());
  if (found == left_.end()) return std::nullopt;
  const unsigned index = std::find(modifiers.begin(), modifiers.end(), *found) - modifiers.begin();
  left_.erase(found);
  return index;
}

Type Decoder::take_type() {
  for (const std::string_view modifier : left_) {
    if (const std::optional<Type> type = type_named(modifier); type && take(modifier)) return *type;
  }
  throw UnknownForm{};
}

Space Decoder::take_space() {
  for (const std::string_view modifier : left_) {
    if (const std::optional<Space> space = space_named(modifier); space && take(modifier)) return *space;
  }
  return Space::generic;
}

Register Decoder::read(const Operand& operand, Type type) {
  if (operand.is > Operand::Is::real) throw UnknownForm{};
  if (operand.is != Operand::Is::name) return constant(bits_of(operand, type), type);
  std::optional<Register> value = translation_.named_register(operand.name);
  if (!value) value = translation_.special_register(operand.name);
  if (value && operand.value != 0) throw UnknownForm{};
  const auto result_of = [&](Handler handler, Type result_type, const std::vector<Register>& sources) {
    const Register result = temporary(result_type);
    emit_move(handler, {result}, sources);
    return result;
  };
  if (operand.name == "%clock" || operand.name == "%clock64" || operand.name.starts_with("%globaltimer")) {
    value = result_of(read_clock, types::b64, {});
  } else if (const auto local = translation_.local_variable(operand.name)) {
    value = result_of(add_wide, types::b64, {translation_.code().frame_start});
    translation_.last().instruction.offset = static_cast<std::int64_t>(local->offset + operand.value);
  } else if (!value) {
    const std::optional<std::uint64_t> address = translation_.fixed_address(operand.name);
    if (!address) throw UnknownForm{};
    return constant(*address + operand.value, type);
  }
  const bool wide = translation_.values()[*value].wide;
  if (wide && !type.wide()) value = result_of(cut_to_narrow, type, {*value});
  if (!wide && type.wide()) value = result_of(extend_with_zeros, type, {*value});
  return operand.negated && type == types::pred ? result_of(negate_predicate, type, {*value}) : *value;
}

Register Decoder::write(const Operand& operand, Type type) {
  if (operand.is != Operand::Is::name) throw UnknownForm{};
  if (operand.name == "_") return temporary(type);
  const std::optional<Register> value = translation_.named_register(operand.name);
  if (!value || (type.wide() && !translation_.values()[*value].wide)) throw UnknownForm{};
  if (type.wide() || !translation_.values()[*value].wide) return *value;
  widenings_.push_back({*value, temporary(type), type.is == Type::Is::signed_integer});
  return widenings_.back().narrow;
}

std::vector<Register> Decoder::read_all(const Operand& operand, Type type) {
  if (operand.parts.empty()) return {read(operand, type)};
  std::vector<Register> registers;
  registers.reserve(operand.parts.size());
  for (const Operand& part : operand.parts) registers.push_back(read(part, type));
  return registers;
}

std::vector<Register> Decoder::write_all(const Operand& operand, Type type) {
  if (operand.parts.empty()) return {write(operand, type)};
  std::vector<Register> registers;
  registers.reserve(operand.parts.size());
  for (const Operand& part : operand.parts) registers.push_back(write(part, type));
  return registers;
}

Register Decoder::constant(std::uint64_t bits, Type type) { return translation_.constant(bits, type.wide()); }

Register Decoder::temporary(Type type) { return translation_.new_value(type.wide()); }

Register Decoder::carry() { return translation_.carry(); }

Decoder::Address Decoder::address(const Operand& operand) {
  if (operand.is != Operand::Is::address || operand.parts.size() > 1) throw UnknownForm{};
  const auto offset = static_cast<std::int64_t>(operand.value);
  if (operand.parts.empty()) return {constant(0, types::b64), offset};
  if (const auto local = translation_.local_variable(operand.parts[0].name))
    return {translation_.code().frame_start, offset + local->offset};
  return {read(operand.parts[0], types::b64), offset};
}

Instruction& Decoder::emit(Handler handler, const std::vector<Register>& results,
                           const std::vector<Register>& sources) {
  const Role role = opcode() == "selp" ? Role::selects : only_moves_bits(opcode()) ? Role::moves : Role::computes;
  Instruction& instruction = translation_.add({{handler, results}, results.size(), role}).instruction;
  instruction.operands.insert(instruction.operands.end(), sources.begin(), sources.end());
  return instruction;
}

Instruction& Decoder::emit_move(Handler handler, const std::vector<Register>& results,
                                const std::vector<Register>& sources) {
  Instruction& instruction = emit(handler, results, sources);
  translation_.last().role = opcode() == "selp" && sources.size() == 3 ? Role::selects : Role::moves;
  return instruction;
}

void Decoder::finish() {
  if (!left_.empty()) throw UnknownForm{};
  for (const auto& [wide, narrow, keeps_sign] : widenings_)
    emit_move(keeps_sign ? extend_with_sign : extend_with_zeros, {wide}, {narrow});
}

}  // namespace warplab::emulator
