// Branches, calls and the end of a thread. The scheduler carries them out.
#include "grader/emulator/instructions/families.h"
#include "grader/emulator/instructions/system_calls.h"
#include "grader/emulator/scheduler/grid.h"
#include "grader/emulator/special_registers.h"
#include "grader/emulator/translation/translation.h"

namespace warplab::emulator {
namespace {

void emit_flow(Decoder& decoder, Flow flow, std::size_t target, const std::vector<Register>& sources = {}) {
  decoder.take("uni");
  Instruction& instruction = decoder.emit(nullptr, {}, sources);
  instruction.flow = flow;
  instruction.target = target;
  instruction.cost = flow == Flow::call || flow == Flow::call_return ? 200 : 2;
}

void decode_branch(Decoder& decoder) {
  emit_flow(decoder, Flow::branch, decoder.translation().block_at(decoder.operand(0).name));
}

void decode_jump_table(Decoder& decoder) {
  Translation& translation = decoder.translation();
  const auto& tables = translation.routine().function->jump_tables;
  const auto table = tables.find(decoder.operand(1).name);
  if (!decoder.take("idx") || table == tables.end()) throw UnknownForm{};
  std::vector<std::uint32_t> targets;
  for (const std::string& label : table->second) targets.push_back(translation.block_at(label));
  emit_flow(decoder, Flow::jump_table, translation.code().jump_tables.size(), {decoder.read(0, types::u32)});
  translation.code().jump_tables.push_back(targets);
}

std::vector<LocalVariable> parameters_in(const Translation& translation, const Operand& group) {
  std::vector<LocalVariable> parameters;
  for (const Operand& part : group.parts) {
    const std::optional<LocalVariable> parameter = translation.local_variable(part.name);
    if (!parameter) throw UnknownForm{};
    parameters.push_back(*parameter);
  }
  return parameters;
}

// call (results), function, (arguments), prototype; only the function is always there.
void decode_call(Decoder& decoder) {
  Translation& translation = decoder.translation();
  const std::size_t at = decoder.operand(0).is == Operand::Is::group ? 1 : 0;
  const std::string& name = decoder.operand(at).name;
  CallSite site{translation.routine_named(name), {}, {}};
  if (at == 1) site.results = parameters_in(translation, decoder.operand(0));
  if (at + 1 < decoder.operand_count()) site.arguments = parameters_in(translation, decoder.operand(at + 1));
  const std::size_t number = translation.code().calls.size();
  translation.code().calls.push_back(site);
  if (site.routine) return emit_flow(decoder, Flow::call, number);
  if (translation.named_register(name)) return emit_flow(decoder, Flow::call, number, {decoder.read(at, types::b64)});
  decoder.take("uni");
  emit_system_call(decoder, name).target = number;
}

void decode_return(Decoder& decoder) {
  const bool ends_thread = decoder.opcode() == "exit" || decoder.translation().routine().function->kernel;
  emit_flow(decoder, ends_thread ? Flow::exit : Flow::call_return, 0);
}

// Cooperative groups trap if the launch has given them no workspace.
void trap(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const std::vector<Special>& specials = code_of(warp).specials;
  const auto is_workspace = [](const Special& special) { return special.which == special_register_named("%envreg2"); };
  const bool lacks_workspace =
      !warp.block->grid.launch.cooperative && std::any_of(specials.begin(), specials.end(), is_workspace);
  fail(instruction, warp, std::countr_zero(lanes), Kind::crash, "the kernel trapped",
       lacks_workspace ? "a barrier of the whole grid needs cudaLaunchCooperativeKernel." : "");
}

void decode_trap(Decoder& decoder) { decoder.emit(trap, {}, {}); }

void doze(const Instruction& /*instruction*/, Warp& warp, Lanes /*lanes*/) { warp.polls += 8; }

void decode_sleep(Decoder& decoder) {
  decoder.take_type();
  decoder.emit(doze, {}, {});
}

}  // namespace

void add_control(Families& families) {
  families["bra"] = decode_branch;
  families["brx"] = decode_jump_table;
  families["call"] = decode_call;
  families["ret"] = families["exit"] = decode_return;
  families["trap"] = families["brkpt"] = decode_trap;
  families["nanosleep"] = decode_sleep;
}

}  // namespace warplab::emulator
