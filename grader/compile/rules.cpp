#include "grader/compile/rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "grader/base/demangle.h"
#include "grader/compile/declared_rules.h"
#include "grader/compile/forbidden_calls.h"
#include "grader/compile/lines.h"
#include "grader/compile/x86.h"

namespace warplab {
namespace {

struct Rule {
  std::string_view text;
  bool required;                                  // else forbidden
  bool (*matches)(const Instruction&) = nullptr;  // null for a rule about shared memory
  std::string_view if_absent{};
};

const Rule& find_rule(const std::string& name) {
  static const std::map<std::string, Rule> rules{
      {"no_shared_memory", {"no shared memory", false}},
      {"shared_memory", {"uses shared memory", true, nullptr, "no kernel reads or writes shared memory"}},
      {"frees_memory", {"frees what it allocates", true}},
      {"no_packed_arithmetic", {"no packed arithmetic", false, is_packed_arithmetic}},
      {"sse2_multiply", {"multiplies in SSE2", true, is_128_bit_multiply, "the code has no packed 128-bit multiply"}},
      {"nothing_past_sse2", {"no vector instruction past SSE2", false, is_past_sse2}},
      {"avx2_multiply", {"multiplies in 256 bits", true, is_256_bit_multiply, "the code has no 256-bit multiply"}},
      {"nothing_past_avx2", {"no vector instruction past AVX2 and FMA", false, is_past_avx2}}};
  return rules.at(name);
}

// A kernel has a host function of the same name, which a launch refers to. The mangled names may differ.
std::vector<Kernel> launched_kernels(const CompiledCode& code) {
  std::set<std::string> unreached;
  for (const auto& [name, symbol] : code.object.symbols) {
    if (symbol.function && !code.sections.contains(symbol.section)) unreached.insert(kernel_name(name));
  }
  std::vector<Kernel> kernels = code.kernels;
  std::erase_if(kernels, [&](const Kernel& kernel) { return unreached.contains(demangle(kernel.name)); });
  return kernels;
}

std::optional<Finding> shared_memory_use(const std::vector<Kernel>& kernels) {
  for (const Kernel& kernel : kernels) {
    if (!kernel.shared_use) continue;
    return Finding{Kind::forbidden_instruction, fmt::format("the kernel {} uses shared memory", demangle(kernel.name)),
                   "", *kernel.shared_use};
  }
  return std::nullopt;
}

std::optional<Finding> instruction_use(const CompiledCode& code, const std::vector<Instruction>& instructions,
                                       const Rule& rule) {
  const auto use = std::find_if(instructions.begin(), instructions.end(), rule.matches);
  if (use == instructions.end()) return std::nullopt;
  return Finding{Kind::forbidden_instruction, "this compiles to " + use->text, "",
                 rule.required ? std::vector<Place>{} : places_of(code.object, use->address)};
}

}  // namespace

Findings check_rules(const Lab& lab, const CompiledCode& code) {
  const std::vector<Kernel> kernels = launched_kernels(code);
  const auto instructions = lab.cuda() ? std::vector<Instruction>{} : instructions_in(code.object, code.sections);
  Findings findings = forbidden_calls(lab, code, kernels);
  for (const std::string& name : lab.settings.rules) {
    if (name == "frees_memory") continue;  // it shows only when the file runs
    if (lab.declared_rules.contains(name)) {
      if (std::optional<Finding> breach = breach_of(lab.declared_rules.at(name), code, kernels, instructions)) {
        breach->hint = rule_hint(lab, name);
        findings.push_back(*breach);
      }
      continue;
    }
    const Rule& rule = find_rule(name);
    std::optional<Finding> use =
        rule.matches == nullptr ? shared_memory_use(kernels) : instruction_use(code, instructions, rule);
    if (use.has_value() == rule.required) continue;
    Finding finding = use.value_or(Finding{Kind::missing_technique, std::string(rule.if_absent)});
    finding.hint = rule_hint(lab, name);
    findings.push_back(finding);
  }
  if (lab.cuda() && kernels.empty()) {
    findings.push_back({Kind::missing_technique, "no kernel is launched", "in this lab the GPU must do the work."});
  }
  return findings;
}

std::string rule_hint(const Lab& lab, const std::string& name) {
  return fmt::format("the rule of {} is: {}.", lab.name, rule_text(lab, name));
}

std::string_view rule_text(const Lab& lab, const std::string& name) {
  return lab.declared_rules.contains(name) ? lab.declared_rules.at(name).text : find_rule(name).text;
}

}  // namespace warplab
