#include "grader/emulator/translation/translation.h"

#include <algorithm>

#include "grader/emulator/access.h"
#include "grader/emulator/instructions/families.h"
#include "grader/emulator/special_registers.h"

namespace warplab::emulator {
namespace {

constexpr std::uint32_t largest_frame = 512 * 1024;
constexpr std::uint32_t largest_shared_memory = 1 << 20;
constexpr std::size_t most_shared_variables = 253;
constexpr std::string_view reserved_shared_memory = "%reserved_smem_offset_1";

std::uint64_t aligned(std::uint64_t offset, std::uint64_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

template <class Work>
void for_names(const Operand& operand, Work& work) {
  if (operand.is == Operand::Is::name) work(operand.name);
  for (const Operand& part : operand.parts) for_names(part, work);
}

template <class Work>
void for_names(const Function& function, Work work) {
  for (const Statement& statement : function.statements) {
    const auto with_statement = [&](const std::string& name) {
      if (!name.starts_with('%')) work(statement, name);
    };
    for (const Operand& operand : statement.operands) for_names(operand, with_statement);
  }
}

bool calls_through_pointer(const Function& function) {
  return std::any_of(function.statements.begin(), function.statements.end(), [&](const Statement& statement) {
    return statement.opcode == "call" &&
           std::any_of(statement.operands.begin(), statement.operands.end(),
                       [&](const Operand& operand) { return function.registers.contains(operand.name); });
  });
}

// Another kernel may have stored the address of any of them.
void address_all_functions_in_use(Machine& machine) {
  for (const Module& module : machine.modules) {
    for (const auto& entry : module.functions) {
      for_names(entry.second, [&](const Statement& statement, const std::string& name) {
        const Definition definition = find_function(machine, module, name);
        if (statement.opcode != "call" && definition.function != nullptr) function_address(machine, definition);
      });
    }
  }
}

std::uint32_t outermost(const Module& module, std::uint32_t location) {
  while (module.locations[location].inlined_at) location = *module.locations[location].inlined_at;
  return location;
}

bool uses_reserved_shared_memory(const Routine& routine) {
  const std::vector<Statement>& statements = routine.function->statements;
  return std::any_of(statements.begin(), statements.end(), [](const Statement& statement) {
    return statement.operands.size() == 2 && statement.operands[1].name == reserved_shared_memory;
  });
}

bool ends_block(const Statement& statement) {
  return statement.opcode == "bra" || statement.opcode == "brx" || statement.opcode == "ret" ||
         statement.opcode == "exit";
}

void refuse_statement(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const Statement& statement = *code_of(warp).origins[code_of(warp).index_of(instruction)].statement;
  std::string what = "the instruction " + statement.opcode;
  for (const std::string& modifier : statement.modifiers) what += "." + modifier;
  if (statement.opcode.empty()) what = "the statement " + std::string(statement.text.substr(0, 80));
  for (const Operand& operand : statement.operands) {
    if (statement.opcode == "call" && operand.is == Operand::Is::name) what = "a call of " + plain_name(operand.name);
    if (statement.opcode == "mov" && operand.is == Operand::Is::name && &operand != &statement.operands[0])
      what += " of " + plain_name(operand.name);
  }
  fail(instruction, warp, std::countr_zero(lanes), Kind::unsupported, "the emulator cannot run " + what);
}

}  // namespace

Translation::Translation(Machine& machine, Code& code) : machine_(machine), code_(code) {
  code.frame_start = new_value(true);
  code.frame_end = new_value(true);
  values_[code.frame_start].fixed = values_[code.frame_end].fixed = true;
}

void Translation::translate(const Definition& kernel) {
  code_.keeps_registers = kernel.module->sections.contains(".debug_info");
  std::uint64_t end = 0;
  for (const Variable& parameter : kernel.function->parameters) {
    const std::uint64_t offset = aligned(end, parameter.alignment);
    end = offset + parameter.bytes;
    if (end > machine_.arguments->bytes) give_up("a kernel with so many bytes of parameters");
    code_.parameters.push_back({static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(parameter.bytes)});
  }
  find_routines(kernel);
  lay_out_shared_memory();
  bodies_.resize(code_.routines.size());
  for (current_ = 0; current_ < code_.routines.size(); ++current_) {
    decode_routine();
    check_speculative_loads_late(*this, bodies_[current_]);
    track_unset_values(*this, code_.routines[current_], bodies_[current_]);
  }
  assemble(code_, values_, bodies_);
}

void Translation::add_routine(const Definition& definition) {
  const Function& function = *definition.function;
  const auto same = [&](const Routine& routine) { return routine.function == &function; };
  if (std::any_of(code_.routines.begin(), code_.routines.end(), same)) return;
  Routine routine{definition.module, &function};
  std::uint64_t end = 0;
  const auto place = [&](const std::vector<Variable>& variables, Space space) {
    for (const Variable& variable : variables) {
      if (variable.space != space) continue;
      const std::uint64_t offset = aligned(end, variable.alignment);
      end = offset + variable.bytes;
      if (end > largest_frame) give_up("a function with so much local memory");
      routine.locals[variable.name] = {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(variable.bytes)};
    }
  };
  if (!function.kernel) place(function.parameters, Space::parameter);
  place(function.results, Space::parameter);
  place(function.variables, Space::parameter);
  place(function.variables, Space::local);  // last, so that an overrun leaves the frame
  routine.frame_bytes = end;
  code_.routines.push_back(std::move(routine));
}

void Translation::find_routines(const Definition& kernel) {
  add_routine(kernel);
  bool through_pointer = false;
  for (std::size_t index = 0; index < code_.routines.size(); ++index) {
    const Module& module = *code_.routines[index].module;
    const Function& function = *code_.routines[index].function;
    for_names(function, [&](const Statement& statement, const std::string& name) {
      const Definition callee = statement.opcode == "call" ? find_function(machine_, module, name) : Definition{};
      if (callee.function != nullptr && !callee.function->kernel) add_routine(callee);
    });
    if (!calls_through_pointer(function) || std::exchange(through_pointer, true)) continue;
    address_all_functions_in_use(machine_);
    for (const Definition& definition : machine_.addressed_functions) {
      if (!definition.function->kernel) add_routine(definition);
    }
  }
  for (std::uint32_t index = 1; through_pointer && index < code_.routines.size(); ++index)
    code_.routine_at[function_address(machine_, {code_.routines[index].module, code_.routines[index].function})] =
        index;
}

// As ptxas does: those in use, in the order of their declarations, each with no more alignment than it asks for.
void Translation::lay_out_shared_memory() {
  std::set<const Variable*> used;
  for (const Routine& routine : code_.routines) {
    for_names(*routine.function, [&](const Statement& /*statement*/, const std::string& name) {
      used.insert(variable_named(routine, name));
    });
  }
  if (std::any_of(code_.routines.begin(), code_.routines.end(), uses_reserved_shared_memory)) {
    code_.reserved_shared_bytes = 1024;
    code_.shared.push_back({"", "the reserved shared memory", 0, code_.reserved_shared_bytes});
  }
  std::uint64_t end = code_.reserved_shared_bytes;
  std::uint32_t dynamic_alignment = 1;
  std::vector<const Variable*> dynamic;
  const auto place = [&](const std::vector<Variable>& variables) {
    for (const Variable& variable : variables) {
      if (variable.space != Space::shared || !used.contains(&variable)) continue;
      if (variable.external) {
        dynamic_alignment = std::max({dynamic_alignment, variable.alignment, 16U});
        dynamic.push_back(&variable);
        continue;
      }
      const std::uint32_t offset = aligned(end, variable.alignment);
      end = offset + variable.bytes;
      if (end > largest_shared_memory || code_.shared.size() == most_shared_variables)
        give_up("a kernel with so much shared memory");
      code_.shared.push_back(
          {variable.name, plain_name(variable.name), offset, static_cast<std::uint32_t>(variable.bytes)});
      shared_addresses_[&variable] = code_.shared.size() << 24 | offset;
    }
  };
  for (const Module& module : machine_.modules) place(module.variables);
  for (const Routine& routine : code_.routines) place(routine.function->variables);
  const std::uint32_t offset = aligned(end, dynamic_alignment);
  code_.shared.push_back({dynamic.empty() ? "" : dynamic[0]->name, "the dynamic shared memory", offset});
  for (const Variable* const variable : dynamic) shared_addresses_[variable] = code_.shared.size() << 24 | offset;
}

const Variable* Translation::variable_named(const Routine& routine, const std::string& name) const {
  for (const Variable& variable : routine.function->variables) {
    if (variable.name == name) return &variable;
  }
  return find_variable(machine_, *routine.module, name);
}

void Translation::decode_routine() {
  const Function& function = *routine().function;
  std::set<std::size_t> starts{0, function.statements.size()};
  for (const auto& [label, statement] : function.labels) starts.insert(statement);
  for (std::size_t index = 0; index < function.statements.size(); ++index) {
    if (ends_block(function.statements[index])) starts.insert(index + 1);
  }
  // Block 0 is left for what must come before the first statement, which may be in a loop.
  block_starts_.clear();
  for (const std::size_t start : starts) block_starts_.emplace(start, block_starts_.size() + 1);
  std::vector<BasicBlock>& blocks = bodies_[current_];
  blocks.resize(block_starts_.size() + 1);
  for (std::size_t index = 0; index + 1 < blocks.size(); ++index) blocks[index].next = index + 1;
  carry_.reset();
  mentions_.clear();
  origin_ = {current_};
  if (current_ == 0 && !function.statements.empty())
    code_.of_library = own_location(outermost(*routine().module, function.statements[0].location)) == 0 &&
                       function.statements[0].location != 0;
  for (std::size_t index = 0; index < function.statements.size(); ++index) {
    if (starts.contains(index)) block_ = block_starts_[index];
    const Statement& statement = function.statements[index];
    decode(statement);
    if (ends_block(statement) && !statement.guard) blocks[block_].next.reset();
  }
  block_ = blocks.size() - 1;
  origin_.statement = nullptr;
  add({{.flow = function.kernel ? Flow::exit : Flow::call_return}});
}

void Translation::decode(const Statement& statement) {
  const std::uint32_t own = own_location(statement.location);
  origin_ = {current_, &statement, statement.location, own != 0 ? own : origin_.own_location};
  std::vector<Draft>& drafts = bodies_[current_][block_].drafts;
  const std::size_t first = drafts.size();
  const std::optional<Register> named = named_register(statement.guard ? statement.guard->name : "");
  try {
    const auto family = all_families().find(statement.opcode);
    if (family == all_families().end() || (statement.guard && !named)) throw UnknownForm{};
    Decoder decoder(*this, statement);
    family->second(decoder);
    decoder.finish();
  } catch (const UnknownForm&) {
    drafts.resize(first);
    add({{refuse_statement}});
  }
  if (!named) return;
  const Register guard = *named;
  // The first of several instructions may overwrite the guard.
  const Register kept = drafts.size() > first + 1 ? new_value(false) : guard;
  for (std::size_t index = first; index < drafts.size(); ++index) {
    Instruction& instruction = drafts[index].instruction;
    instruction.guarded = true;
    instruction.guard = kept;
    instruction.guard_negated = statement.guard->negated;
  }
  if (kept != guard) drafts.insert(drafts.begin() + first, {{copy_narrow, {kept, guard}}, 1, Role::moves, origin_});
}

std::uint32_t Translation::own_location(std::uint32_t location) {
  const Module& module = *routine().module;
  for (std::optional<std::uint32_t> index = location; index; index = module.locations[*index].inlined_at) {
    const auto file = module.files.find(module.locations[*index].file);
    if (file == module.files.end() || module.locations[*index].line == 0) continue;
    const auto is_part = [&](const std::string& part) { return file->second.find(part) != std::string::npos; };
    if (std::none_of(machine_.library_paths.begin(), machine_.library_paths.end(), is_part)) return *index;
  }
  return 0;
}

Draft& Translation::add(Draft draft) {
  draft.origin = origin_;
  return bodies_[current_][block_].drafts.emplace_back(std::move(draft));
}

Register Translation::new_value(bool wide) {
  values_.push_back({wide});
  return values_.size() - 1;
}

Register Translation::constant(std::uint64_t bits, bool wide) {
  if (!wide) bits &= UINT32_MAX;
  const auto [entry, fresh] = constants_.try_emplace({bits, wide}, values_.size());
  if (fresh) {
    values_.push_back({wide, true});
    code_.constants.push_back({entry->second, bits, wide});
  }
  return entry->second;
}

Register Translation::carry() {
  if (!carry_) carry_ = new_value(false);
  return *carry_;
}

std::optional<Register> Translation::named_register(const std::string& name) {
  const auto declared = routine().function->registers.find(name);
  if (declared == routine().function->registers.end() || declared->second.bytes() > 8) return std::nullopt;
  const auto [entry, fresh] = code_.routines[current_].registers.try_emplace(name);
  if (fresh) entry->second = new_value(declared->second.wide());
  return entry->second;
}

std::optional<Register> Translation::special_register(const std::string& name) {
  const std::optional<unsigned> which = special_register_named(name);
  if (!which) return std::nullopt;
  for (const Special& special : code_.specials) {
    if (special.which == *which) return special.where;
  }
  values_.push_back({false, true});
  code_.specials.push_back({static_cast<Register>(values_.size() - 1), *which});
  return code_.specials.back().where;
}

std::optional<std::uint64_t> Translation::fixed_address(const std::string& name) {
  if (const auto parameter = kernel_parameter(name)) return machine_.arguments->address + parameter->offset;
  if (name == reserved_shared_memory && code_.reserved_shared_bytes != 0) return 1 << 24;
  const Variable* const variable = variable_named(routine(), name);
  if (shared_addresses_.contains(variable)) return shared_addresses_[variable];
  if (machine_.variables.contains(variable)) return machine_.variables[variable]->address;
  const Definition definition = find_function(machine_, *routine().module, name);
  return definition.function != nullptr ? std::optional(function_address(machine_, definition)) : std::nullopt;
}

std::optional<Space> Translation::space_of(const std::string& name) {
  if (local_variable(name)) return Space::local;
  if (kernel_parameter(name)) return Space::constant;
  const Variable* const variable = name.starts_with('%') ? nullptr : variable_named(routine(), name);
  return variable != nullptr ? std::optional(variable->space) : std::nullopt;
}

std::optional<LocalVariable> Translation::local_variable(const std::string& name) const {
  const auto found = routine().locals.find(name);
  return found == routine().locals.end() ? std::nullopt : std::optional(found->second);
}

std::optional<LocalVariable> Translation::kernel_parameter(const std::string& name) const {
  for (std::size_t index = 0; current_ == 0 && index < code_.parameters.size(); ++index) {
    if (routine().function->parameters[index].name == name) return code_.parameters[index];
  }
  return std::nullopt;
}

std::optional<std::uint32_t> Translation::routine_named(const std::string& name) const {
  const Function* const function = find_function(machine_, *routine().module, name).function;
  for (std::uint32_t index = 1; index < code_.routines.size(); ++index) {
    if (code_.routines[index].function == function) return index;
  }
  return std::nullopt;
}

bool Translation::is_used(const std::string& name) {
  const auto count = [&](const std::string& each) { ++mentions_[each]; };
  if (mentions_.empty()) {
    for (const Statement& statement : routine().function->statements) {
      for (const Operand& operand : statement.operands) for_names(operand, count);
    }
  }
  return name != "_" && mentions_[name] > 1;
}

std::uint32_t Translation::block_at(const std::string& label) const {
  const auto found = routine().function->labels.find(label);
  if (found == routine().function->labels.end()) throw UnknownForm{};
  return block_starts_.at(found->second);
}

}  // namespace warplab::emulator
