#include "grader/emulator/debugger/thread.h"

#include <algorithm>
#include <utility>

#include "grader/emulator/scheduler/grid.h"

namespace warplab::emulator::debugger {
namespace {

// An instruction that the emulator has added counts for the statement before it.
const Origin& origin_near(const Code& code, std::uint32_t instruction) {
  const std::uint32_t entry = code.routines[code.origins[instruction].routine].entry;
  while (instruction > entry && code.origins[instruction].statement == nullptr) --instruction;
  return code.origins[instruction];
}

std::size_t statement_at(const Code& code, std::uint32_t instruction) {
  const Origin& origin = origin_near(code, instruction);
  const Function& function = *code.routines[origin.routine].function;
  return origin.statement == nullptr ? 0 : origin.statement - function.statements.data();
}

SourceLine source_line(const Module& module, int file, int line) {
  const auto found = module.files.find(file);
  return {found == module.files.end() ? "" : found->second, line};
}

// Follows the scopes that hold the statement. `calls` has the outermost first, and the scope belongs to its last.
void walk_scope(const Entry& scope, const Routine& routine, std::size_t statement, std::vector<Call>& calls) {
  for (const Entry* child : scope.children) {
    const bool is_variable = child->tag == Tag::parameter || child->tag == Tag::variable;
    if (is_variable && !child->name.empty()) calls.back().variables.push_back(child);
  }
  for (const Entry* child : scope.children) {
    if (child->tag != Tag::block && child->tag != Tag::inlined_call) continue;
    if (!child->range.holds(*routine.function, statement)) continue;
    if (child->tag == Tag::inlined_call) {
      calls.push_back({std::string(child->name), calls.back().line, calls.back().activation});
      calls.end()[-2].line = source_line(*routine.module, child->file, child->line);
    }
    walk_scope(*child, routine, statement, calls);
    if (!child->range.first.empty()) return;
  }
}

// The dynamic shared memory goes by its `extern __shared__` array.
std::string declared_name(const Code& code, const SharedVariable& shared) {
  return &shared == &code.shared.back() && !shared.symbol.empty() ? plain_name(shared.symbol) : shared.name;
}

// Such as "a + 12", in the pointer's own elements where that comes out even.
std::string offset_text(const std::string& name, std::int64_t bytes, SourceType pointer) {
  if (bytes == 0 && name.starts_with('&')) return name;
  const std::string address = pointer.is_reference() ? "the element at " + name : name;
  const auto size = std::max<std::int64_t>(1, pointer.inner().bytes());
  const bool even = bytes % size == 0 && (bytes == 0 || pointer.inner().bytes() != 0);
  return address + (bytes < 0 ? " - " : " + ") + std::to_string(std::abs(bytes) / (even ? size : 1)) +
         (even ? "" : " bytes");
}

// For memory whose type the source does not tell: an array of what the instruction moves.
std::string untyped_element_text(const Statement* statement, std::uint64_t offset, const Contents& contents) {
  std::optional<Type> moved;
  if (statement != nullptr && !statement->modifiers.empty()) moved = type_named(statement->modifiers.back());
  const Type type = moved.value_or(types::b32);
  Entry element{.tag = Tag::base_type, .bytes = std::min<std::size_t>(type.bytes(), contents.bytes.size())};
  if (type.is == Type::Is::floating && type.count == 1) element.encoding = Encoding::floating;
  if (type.integer() && type.bits >= 32) element.encoding = Encoding::signed_integer;
  const Entry array{.tag = Tag::array, .type = &element};
  std::string text = element_text(SourceType(&array), offset, contents, {});
  // A floating-point constant may be stored as an integer. Its exponent then fills the upper bits.
  const std::uint64_t upper_bits = contents.bits() >> (8 * element.bytes - 4) & 7;
  const bool single = element.encoding == Encoding::signed_integer && element.bytes == contents.bytes.size();
  if (!single || (upper_bits != 3 && upper_bits != 4)) return text;
  element.encoding = Encoding::floating;
  return text + ", or in floating point " + value_text(SourceType(&element), contents, {});
}

}  // namespace

Thread::Thread(Warp& warp, unsigned lane, const Instruction& instruction, const History& history, Dwarfs& dwarfs)
    : warp_(warp),
      lane_(lane),
      code_(code_of(warp)),
      history_(history),
      machine_(warp.block->grid.machine),
      dwarfs_(dwarfs) {
  const std::vector<Frame>& frames = warp.frames[lane];
  std::map<std::uint32_t, const Frame*> deeper_calls;  // by routine
  std::uint32_t index = code_.index_of(instruction);
  std::uint32_t frame_start = warp.values<std::uint64_t>(code_.frame_start)[lane];
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    add_calls({index, frame_start, std::exchange(deeper_calls[code_.origins[index].routine], &*frame)});
    index = frame->call;
    frame_start = frame->start;
  }
  add_calls({index, frame_start, nullptr});
}

void Thread::add_calls(const Activation& activation) {
  const Routine& routine = routine_of(activation);
  const Location& location = routine.module->locations[origin_near(code_, activation.instruction).location];
  SourceLine line = source_line(*routine.module, location.file, location.line);
  if (line.line == 0) line = code_.own_line(activation.instruction).value_or(line);
  std::vector<Call> calls{{plain_name(routine.function->name), line, activation}};
  if (const Entry* const entry = dwarfs_.of(*routine.module).entry_of(*routine.function)) {
    if (!entry->name.empty()) calls[0].function = entry->name;
    walk_scope(*entry, routine, statement_at(code_, activation.instruction), calls);
  }
  for (Call& call : calls) {
    if (!call.function.starts_with("operator"))
      call.function.resize(std::min(call.function.find('<'), call.function.size()));
    const auto rank = [](const Entry* variable) { return variable->tag == Tag::parameter ? 0 : variable->line; };
    const int last_line = call.line.line - (activation.saved_in != nullptr ? 1 : 0);  // see is_set
    std::erase_if(call.variables, [&](const Entry* variable) { return rank(variable) > last_line; });
    std::stable_sort(call.variables.begin(), call.variables.end(),
                     [&](const Entry* one, const Entry* other) { return rank(one) < rank(other); });
  }
  calls_.insert(calls_.end(), calls.rbegin(), calls.rend());
}

const Routine& Thread::routine_of(const Activation& activation) const {
  return code_.routines[code_.origins[activation.instruction].routine];
}

std::string Thread::value_of(const Entry& variable, const Activation& activation) const {
  return value_text(SourceType(variable.type), contents_of(variable, activation).value_or(Contents{}), pointers());
}

const Home* Thread::home_of(const Entry& variable, const Activation& activation) const {
  const std::size_t statement = statement_at(code_, activation.instruction);
  for (const Home& home : variable.homes) {
    if (home.range.holds(*routine_of(activation).function, statement)) return &home;
  }
  return nullptr;
}

std::optional<Contents> Thread::contents_of(const Entry& variable, const Activation& activation) const {
  const std::size_t bytes = SourceType(variable.type).bytes();
  if (variable.constant) return Contents::of(reinterpret_cast<const std::byte*>(&*variable.constant), 8).part(0, bytes);
  const Home* const home = home_of(variable, activation);
  if (home == nullptr) return as_argument(variable, bytes);
  if (home->is == Home::Is::at_symbol) return at_symbol(*home, bytes, activation);
  const std::optional<Contents> held = in_register(home->name, activation);
  if (!held) return std::nullopt;
  if (home->is == Home::Is::in_register) return held->part(0, bytes);
  return in_memory(Space::generic, held->bits() + home->offset, bytes);
}

// clang gives no home to a kernel's struct that stays among the launch's arguments.
std::optional<Contents> Thread::as_argument(const Entry& variable, std::size_t bytes) const {
  for (const auto& [parameter, argument] : kernel_parameters()) {
    if (parameter == &variable && variable.homes.empty() && bytes == argument.bytes.size()) return argument;
  }
  return std::nullopt;
}

std::optional<Contents> Thread::in_register(const std::string& name, const Activation& activation) const {
  const Routine& routine = routine_of(activation);
  const auto where = routine.registers.find(name);
  if (where == routine.registers.end() || !code_.keeps_registers) return std::nullopt;
  const bool wide = routine.function->registers.at(name).wide();
  const std::uint64_t bits = bits_in(where->second, wide, activation);
  Contents contents = Contents::of(reinterpret_cast<const std::byte*>(&bits), wide ? 8 : 4);
  contents.set.assign(contents.bytes.size(), is_set(name, activation) ? 1 : 0);
  return contents;
}

std::uint64_t Thread::bits_in(Register where, bool wide, const Activation& activation) const {
  if (activation.saved_in == nullptr) {
    return wide ? warp_.values<std::uint64_t>(where)[lane_] : warp_.values<std::uint32_t>(where)[lane_];
  }
  const Routine& routine = routine_of(activation);
  const Register narrow_before = std::min(where, routine.first_wide_slot) - routine.first_slot;
  return activation.saved_in->saved.at(narrow_before + (wide ? (where - routine.first_wide_slot) / 2 : 0));
}

bool Thread::is_set(const std::string& name, const Activation& activation) const {
  const Routine& routine = routine_of(activation);
  const auto mark = routine.unset.find(name);
  if (mark != routine.unset.end() && bits_in(mark->second, false, activation) != 0) return false;
  if (activation.saved_in != nullptr) return true;  // the history is the deeper call's
  const auto is_named = [&](const Operand& operand) { return operand.name == name; };
  for (std::uint32_t index = routine.entry; index < code_.origins.size(); ++index) {
    const Origin& origin = code_.origins[index];
    if (&code_.routines[origin.routine] != &routine) break;
    if (origin.statement == nullptr || origin.statement->operands.empty()) continue;
    const Operand& result = origin.statement->operands.front();
    const bool writes_it = is_named(result) || std::any_of(result.parts.begin(), result.parts.end(), is_named);
    // The statement at fault may consist of several instructions, and have executed some.
    const bool done = origin.statement != code_.origins[activation.instruction].statement;
    if (writes_it && done && history_.has_executed(index, lane_)) return true;
  }
  return false;
}

std::optional<Contents> Thread::at_symbol(const Home& home, std::size_t bytes, const Activation& activation) const {
  const Routine& routine = routine_of(activation);
  if (const auto local = routine.locals.find(home.name); local != routine.locals.end()) {
    return in_local_memory(activation.frame_start + local->second.offset + home.offset, bytes);
  }
  for (const SharedVariable& shared : code_.shared) {
    if (shared.symbol != home.name) continue;
    return in_memory(Space::shared, shared_address(warp_, shared.offset) + home.offset, bytes);
  }
  for (std::size_t i = 0; i < code_.parameters.size(); ++i) {
    if (code_.routines.front().function->parameters[i].name != home.name) continue;
    return in_memory(Space::constant, machine_.arguments->address + code_.parameters[i].offset + home.offset, bytes);
  }
  const auto region = machine_.variables.find(find_variable(machine_, *routine.module, home.name));
  if (region == machine_.variables.end()) return std::nullopt;
  return in_memory(Space::generic, region->second->address + home.offset, bytes);
}

std::optional<Contents> Thread::in_memory(Space space, std::uint64_t address, std::size_t bytes) const {
  if (space == Space::generic && address - local_window < code_.local_bytes) {
    return in_local_memory(address - local_window, bytes);
  }
  const std::byte* const first = peek(warp_, lane_, space, address, bytes);
  return first == nullptr ? std::nullopt : std::optional(Contents::of(first, bytes));
}

std::optional<Contents> Thread::in_local_memory(std::size_t offset, std::size_t bytes) const {
  if (offset > code_.local_bytes || bytes > code_.local_bytes - offset) return std::nullopt;
  const std::size_t first = std::size_t{lane_} * code_.local_bytes + offset;
  Contents contents = Contents::of(warp_.local.data() + first, bytes);
  contents.set.assign(warp_.written.data() + first, warp_.written.data() + first + bytes);
  return contents;
}

DescribePointer Thread::pointers() const {
  return [this](std::uint64_t address, SourceType pointer) { return pointer_text(address, pointer); };
}

std::string Thread::pointer_text(std::uint64_t address, SourceType pointer) const {
  if (address == 0) return "nullptr";
  // A reference stands for its value. Pointers within that are not followed, as they may lead back to it.
  if (pointer.is_reference()) {
    if (const auto contents = in_memory(Space::generic, address, pointer.inner().bytes())) {
      return value_text(pointer.inner(), *contents, [this](std::uint64_t inner, SourceType type) {
        return type.is_reference() ? "(" + type.inner().name() + "&)" : pointer_text(inner, type);
      });
    }
  }
  if (address - local_window < code_.local_bytes) {
    return local_pointer_text(address - local_window, pointer).value_or("(in local memory)");
  }
  // The variable's number is in the address, so this holds even far outside it.
  for (const SharedVariable& shared : code_.shared) {
    const auto offset = static_cast<std::int64_t>(address - shared_window - shared_address(warp_, shared.offset));
    if (std::abs(offset) < 1 << 23) return offset_text(declared_name(code_, shared), offset, pointer);
  }
  const Region* region = machine_.memory.find(address);
  if (region == nullptr) region = machine_.memory.nearest(address);
  if (region == nullptr) return hexadecimal(address) + " (not in the GPU's memory)";
  return offset_text(region->name, static_cast<std::int64_t>(address - region->address), pointer) +
         (region->freed ? " (freed)" : "");
}

std::optional<std::string> Thread::local_pointer_text(std::size_t offset, SourceType pointer) const {
  for (const Call& call : calls_) {
    for (const Entry* variable : call.variables) {
      const Home* const home = home_of(*variable, call.activation);
      const auto& locals = routine_of(call.activation).locals;
      if (home == nullptr || !locals.contains(home->name)) continue;
      const std::size_t within = offset - (call.activation.frame_start + locals.at(home->name).offset + home->offset);
      const SourceType type(variable->type);
      if (within >= type.bytes()) continue;
      const std::string name = (type.is(Tag::array) ? "" : "&") + std::string(variable->name);
      return offset_text(name, static_cast<std::int64_t>(within), pointer);
    }
  }
  return std::nullopt;
}

std::vector<std::pair<const Entry*, Contents>> Thread::kernel_parameters() const {
  const Routine& kernel = code_.routines.front();
  const Entry* const entry = dwarfs_.of(*kernel.module).entry_of(*kernel.function);
  if (entry == nullptr) return {};
  std::vector<std::pair<const Entry*, Contents>> all;
  for (const Entry* child : entry->children) {
    if (child->tag != Tag::parameter) continue;
    if (all.size() == code_.parameters.size()) return {};
    const LocalVariable& place = code_.parameters[all.size()];
    all.emplace_back(child, Contents::of(machine_.arguments->data + place.offset, place.bytes));
  }
  if (all.size() != code_.parameters.size()) all.clear();  // one is not described, so the others cannot be matched
  return all;
}

const Entry* Thread::parameter_for(const Region& region) const {
  const Entry* found = nullptr;
  for (const auto& [parameter, argument] : kernel_parameters()) {
    const SourceType type(parameter->type);
    if (!type.is(Tag::pointer) || type.inner().bytes() == 0 || parameter->name.empty()) continue;
    if (argument.bits() == region.address && (found == nullptr || parameter->name == region.name)) found = parameter;
  }
  return found;
}

std::string Thread::element_of(const Access& access) const {
  const Origin& origin = code_.origins[code_.index_of(*access.instruction)];
  const Dwarf& dwarf = dwarfs_.of(*code_.routines[origin.routine].module);
  std::string name = "shared memory";
  std::uint64_t offset = access.offsets[lane_];
  SourceType type(nullptr);
  const auto take_type_at = [&](const std::string& symbol) {
    if (const Entry* const variable = dwarf.variable_at(symbol)) type = SourceType(variable->type);
  };
  if (access.region == nullptr) {
    const auto shared = std::find_if(code_.shared.begin(), code_.shared.end(),
                                     [&](const SharedVariable& variable) { return variable.offset == access.start; });
    if (shared != code_.shared.end()) {
      name = declared_name(code_, *shared);
      offset -= access.start;
      take_type_at(shared->symbol);
    }
  } else if (const Entry* const parameter = parameter_for(*access.region)) {
    name = parameter->name;
    type = SourceType(parameter->type).indexed();
  } else {
    name = access.region->name;
    for (const auto& [variable, region] : machine_.variables) {
      if (region == access.region) take_type_at(variable->name);
    }
  }
  const Contents contents = Contents::of(&access.values[lane_ * access.bytes], access.bytes);
  if (type.entry() == nullptr) return name + untyped_element_text(origin.statement, offset, contents);
  return name + element_text(type, offset, contents, pointers());
}

}  // namespace warplab::emulator::debugger
