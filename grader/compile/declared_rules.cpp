#include "grader/compile/declared_rules.h"

#include <algorithm>

#include "common/text.h"
#include "grader/base/demangle.h"
#include "grader/compile/lines.h"

namespace warplab {
namespace {

using Patterns = std::vector<std::string>;

// "atom.add" matches atom.global.add.u32.
bool matches_opcode(const std::string& opcode, const std::string& pattern) {
  const std::vector<std::string_view> parts = split(opcode, '.');
  const std::vector<std::string_view> wanted = split(pattern, '.');
  return !parts.empty() && !wanted.empty() && parts[0] == wanted[0] &&
         std::all_of(wanted.begin(), wanted.end(),
                     [&](std::string_view part) { return std::count(parts.begin(), parts.end(), part) > 0; });
}

std::optional<Finding> instruction_among(const Patterns& patterns, const CompiledCode& code,
                                         const std::vector<Kernel>& launched,
                                         const std::vector<Instruction>& instructions) {
  for (const std::string& pattern : patterns) {
    for (const Kernel& kernel : launched) {
      for (const auto& [opcode, places] : kernel.opcodes) {
        if (matches_opcode(opcode, lower_case(pattern)))
          return Finding{Kind::forbidden_instruction, "this compiles to " + opcode, "", places};
      }
    }
    for (const Instruction& instruction : instructions) {
      if (instruction.mnemonic.starts_with(lower_case(pattern))) {
        return Finding{Kind::forbidden_instruction, "this compiles to " + instruction.text, "",
                       places_of(code.object, instruction.address)};
      }
    }
  }
  return std::nullopt;
}

// Its qualified name. That of a template starts with its return type, and a part of a function is named by its section.
std::string function_named(const std::string& symbol) {
  const std::string whole = demangle(symbol.starts_with(".text.") ? symbol.substr(6) : symbol);
  const std::string name = whole.substr(0, whole.find_first_of("(<"));
  return name.substr(name.rfind(' ') + 1);
}

std::optional<Finding> function_among(const Patterns& patterns, const CompiledCode& code,
                                      const std::vector<Kernel>& launched) {
  const auto call_of = [&](const std::string& symbol) -> std::optional<Finding> {
    const std::string name = function_named(symbol);
    if (std::none_of(patterns.begin(), patterns.end(),
                     [&](const std::string& start) { return name.starts_with(start); }))
      return std::nullopt;
    return Finding{Kind::forbidden_call, "this calls " + name};
  };
  if (patterns.empty()) return std::nullopt;
  for (const auto& [section, reference] : code.object.references) {
    if (!code.sections.contains(section) || registers_kernels(section)) continue;
    if (std::optional<Finding> call = call_of(reference.target)) {
      call->places = places_of(code.object, reference.from);
      return call;
    }
  }
  for (const Kernel& kernel : launched) {
    for (const auto& [callee, places] : kernel.callees) {
      if (std::optional<Finding> call = call_of(callee)) {
        call->places = places;
        return call;
      }
    }
  }
  return std::nullopt;
}

std::optional<Finding> header_among(const Patterns& patterns, const std::vector<Kernel>& launched) {
  for (const std::string& pattern : patterns) {
    for (const Kernel& kernel : launched) {
      if (contains(kernel.name, "EmptyKernel")) continue;  // CUB brings it even where nothing of CUB is used
      for (const auto& [path, places] : kernel.headers) {
        const std::size_t at = path.rfind("/" + pattern);
        if (at != std::string::npos)
          return Finding{Kind::forbidden_call, "this uses code from <" + path.substr(at + 1) + ">", "", places};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Finding> breach_of(const DeclaredRule& rule, const CompiledCode& code,
                                 const std::vector<Kernel>& launched, const std::vector<Instruction>& instructions) {
  if (auto use = function_among(rule.forbidden_functions, code, launched)) return use;
  if (auto use = header_among(rule.forbidden_headers, launched)) return use;
  if (auto use = instruction_among(rule.forbidden_instructions, code, launched, instructions)) return use;
  if (rule.required_instructions.empty() || instruction_among(rule.required_instructions, code, launched, instructions))
    return std::nullopt;
  return Finding{Kind::missing_technique,
                 "the code has no " + join(rule.required_instructions, " or ") + " instruction"};
}

}  // namespace warplab
