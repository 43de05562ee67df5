// The modules' variables and functions, by name.
#include <algorithm>
#include <cstring>

#include "grader/base/demangle.h"
#include "grader/emulator/machine.h"

namespace warplab::emulator {
namespace {

bool is_stored(const Variable& variable) {
  return !variable.external && (variable.space == Space::global || variable.space == Space::constant);
}

std::uint64_t initial_value(Machine& machine, const Module& module, const Variable& variable, std::size_t index) {
  const Operand& value = variable.initial[index];
  std::uint64_t bits = bits_of(value, variable.type);
  if (value.is == Operand::Is::name) {
    const auto region = machine.variables.find(find_variable(machine, module, value.name));
    const Definition function = find_function(machine, module, value.name);
    if (region != machine.variables.end()) bits += region->second->address;
    if (function.function != nullptr) bits += function_address(machine, function);
  }
  const int byte = variable.byte_of[index];
  return byte > 0 && byte < 8 ? bits >> 8 * byte : bits;
}

template <class Work>
void for_stored_variables(const Machine& machine, Work work) {
  for (const Module& module : machine.modules) {
    const auto visit = [&](const std::vector<Variable>& variables) {
      for (const Variable& variable : variables) {
        if (is_stored(variable)) work(module, variable);
      }
    };
    visit(module.variables);
    for (const auto& [name, function] : module.functions) visit(function.variables);
  }
}

// Without all that stands in those brackets.
std::string without(std::string_view text, char opening, char closing) {
  std::string rest;
  int depth = 0;
  for (const char c : text) {
    if (c == opening) ++depth;
    if (depth == 0) rest += c;
    if (c == closing && depth > 0) --depth;
  }
  return rest;
}

}  // namespace

Definition find_function(const Machine& machine, const Module& module, std::string_view name) {
  const auto in = [&](const Module& each) {
    const auto found = each.functions.find(name);
    return Definition{&each, found != each.functions.end() && found->second.defined ? &found->second : nullptr};
  };
  Definition definition = in(module);
  for (const Module& other : machine.modules) {
    if (definition.function == nullptr) definition = in(other);
  }
  return definition;
}

std::uint64_t function_address(Machine& machine, const Definition& definition) {
  std::vector<Definition>& all = machine.addressed_functions;
  const auto same = [&](const Definition& other) { return other.function == definition.function; };
  const std::size_t index = std::find_if(all.begin(), all.end(), same) - all.begin();
  if (index == all.size()) all.push_back(definition);
  return function_window + 16 * index;
}

const Variable* find_variable(const Machine& machine, const Module& module, std::string_view name) {
  const auto in = [&](const Module& each) -> const Variable* {
    for (const Variable& variable : each.variables) {
      if (variable.name == name && (!variable.external || variable.space == Space::shared)) return &variable;
    }
    return nullptr;
  };
  const Variable* variable = in(module);
  for (const Module& other : machine.modules) {
    if (variable == nullptr) variable = in(other);
  }
  return variable;
}

void load_variables(Machine& machine) {
  for_stored_variables(machine, [&](const Module& /*module*/, const Variable& variable) {
    const Region::Is is = variable.managed                    ? Region::Is::managed
                          : variable.space == Space::constant ? Region::Is::constant
                                                              : Region::Is::global;
    Region* const region = machine.memory.allocate(variable.bytes, is, plain_name(variable.name));
    if (region == nullptr) give_up("a variable as large as " + plain_name(variable.name));
    std::memset(region->data, 0, std::min(region->bytes, Memory::garbage_bytes));
    region->variable = true;
    region->written = {};
    machine.variables[&variable] = region;
  });
  for_stored_variables(machine, [&](const Module& module, const Variable& variable) {
    const std::size_t size = variable.type.bytes();
    for (std::size_t index = 0; index < variable.initial.size(); ++index) {
      const std::uint64_t bits = initial_value(machine, module, variable, index);
      std::memcpy(machine.variables[&variable]->data + index * size, &bits, std::min(size, sizeof bits));
    }
  });
}

std::uint64_t bits_of(const Operand& number, Type type) {
  if (type == types::f32 && number.is == Operand::Is::real)
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(number.value)));
  if (type == types::f64 && number.is == Operand::Is::single)
    return std::bit_cast<std::uint64_t>(double{std::bit_cast<float>(static_cast<std::uint32_t>(number.value))});
  return type == types::pred ? static_cast<std::uint64_t>(number.value != 0) : number.value;
}

std::string plain_name(const std::string& symbol) {
  std::string name = symbol.substr(0, std::min(symbol.find('#'), symbol.find("_$_")));  // clang splits arrays so
  name = without(without(demangle(name), '(', ')'), '<', '>');
  return name.substr(name.find_last_of(": ") + 1);
}

void give_up(const std::string& construct) {
  throw FatalFault{{.kind = Kind::unsupported, .message = {"the emulator cannot run " + construct}, .warning = 1}};
}

}  // namespace warplab::emulator
