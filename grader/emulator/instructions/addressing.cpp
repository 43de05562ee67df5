#include "grader/emulator/instructions/addressing.h"

namespace warplab::emulator {

Scope take_scope(Decoder& decoder) {
  return decoder.take_one_of({"cta", "cluster", "gpu", "gl", "sys"}).value_or(2) < 2 ? Scope::block : Scope::device;
}

bool take_semantics(Decoder& decoder, Transfer& transfer) {
  for (const std::string_view modifier : std::vector(decoder.modifiers_left())) {
    if (modifier.starts_with("L1::") || modifier.starts_with("L2::")) decoder.take(modifier);
  }
  const std::optional<unsigned> order = decoder.take_one_of({"relaxed", "acquire", "release", "acq_rel"});
  decoder.take("mmio");
  transfer.scope = take_scope(decoder);
  transfer.releases = order >= 2U;
  return order.has_value();
}

Instruction& emit_transfer(Decoder& decoder, Handler handler, Transfer transfer, const Operand& address,
                           const std::vector<Register>& results, std::vector<Register> sources) {
  if (address.is != Operand::Is::address) throw UnknownForm{};
  Translation& translation = decoder.translation();
  const std::string name = address.parts.size() == 1 ? address.parts[0].name : "";
  const std::optional<Space> named = translation.space_of(name);
  // A kernel's own parameters are constant memory. All others lie in the frame.
  const bool of_kernel = named ? *named == Space::constant : translation.routine().function->kernel;
  if (transfer.space == Space::parameter && of_kernel) transfer.space = Space::constant;
  if (transfer.space == Space::generic && named) transfer.space = *named;
  const std::optional<Register> base = translation.named_register(name);
  transfer.narrow = base && !translation.values()[*base].wide;
  const Decoder::Address place =
      transfer.narrow ? Decoder::Address{*base, static_cast<std::int64_t>(address.value)} : decoder.address(address);
  sources.push_back(place.base);
  Instruction& instruction = decoder.emit(handler, results, sources);
  const auto words = std::bit_cast<std::array<std::uint32_t, 2>>(transfer);
  instruction.options = {words[0], words[1]};
  instruction.offset = place.offset;
  instruction.cost = writes(transfer.use) ? 24 : 10;
  const bool own = transfer.space == Space::local || transfer.space == Space::parameter;
  translation.last().role = !writes(transfer.use) ? Role::loads : own ? Role::stashes : Role::stores;
  const bool strong = transfer.use == Use::strong_read || transfer.use >= Use::volatile_write;
  if (strong && (transfer.space == Space::global || transfer.space == Space::generic))
    translation.code().communicates = true;
  return instruction;
}

}  // namespace warplab::emulator
