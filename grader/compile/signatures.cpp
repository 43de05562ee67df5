#include "grader/compile/signatures.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "common/text.h"
#include "grader/base/demangle.h"
#include "grader/compile/lines.h"

namespace warplab {
namespace {

constexpr std::size_t most_typos = 3;

std::string name_in(std::string_view declaration) {
  const std::string_view head = declaration.substr(0, declaration.rfind('('));
  return std::string(head.substr(head.find_last_of(" :") + 1));
}

std::string parameters_in(const std::string& declaration) {
  return declaration.substr(std::min(declaration.rfind('('), declaration.size()));
}

std::string wanted_symbol(const Object& caller, const std::string& signature) {
  for (const auto& [name, symbol] : caller.symbols) {
    if (symbol.section.empty() && demangle(name).starts_with(name_in(signature) + "(")) return name;
  }
  throw GraderError("the problem's call.cpp never calls " + signature);
}

// The function that was most likely meant: one with the same name, or nearly, or failing that the same parameters.
std::optional<std::string> look_alike(const Object& object, const std::string& wanted, std::size_t allowed) {
  std::optional<std::string> best;
  for (const auto& [name, symbol] : object.symbols) {
    const std::string found = kernel_name(name);
    if (!symbol.function || contains(found, "__device_stub") || contains(found, "[clone")) continue;
    std::size_t distance = edits_between(lower_case(name_in(found)), name_in(wanted));
    if (symbol.exported && parameters_in(found) == parameters_in(wanted) && !is_kernel(object, name)) {
      distance = std::min(distance, most_typos + 1);
    }
    if (distance < allowed) {
      best = name;
      allowed = distance;
    }
  }
  return best;
}

Finding not_defined(const Object& object, const std::string& signature, const std::optional<std::string>& similar) {
  Finding finding{Kind::compile_error, "the lab calls a function that this file does not define\nwanted: " + signature};
  if (similar) {
    const Symbol& symbol = object.symbols.at(*similar);
    const char* const linkage = symbol.exported ? "" : "static ";
    finding.message +=
        fmt::format("\nfound:  {}{}", is_kernel(object, *similar) ? "__global__ " : linkage, kernel_name(*similar));
    finding.places = places_of(object, {symbol.section, 0});
    finding.hint = "the name and every parameter's type must match, and it must be an ordinary host function.";
  } else if (object.symbols.contains("main")) {
    finding.hint = "main is ignored: the grader calls the function above.";
  }
  return finding;
}

}  // namespace

EntryPoints find_entry_points(const Lab& lab, const Object& object, const Object& caller) {
  EntryPoints entries;
  const auto look_for = [&](const std::string& signature, bool required) {
    const std::string wanted = wanted_symbol(caller, signature);
    const auto symbol = object.symbols.find(wanted);
    if (symbol != object.symbols.end() && symbol->second.function && !is_kernel(object, wanted)) {
      entries.symbols.push_back(wanted);
      return;
    }
    const auto similar = look_alike(object, demangle(wanted), required ? most_typos + 2 : 1);
    if (required || similar) entries.findings.push_back(not_defined(object, signature, similar));
  };
  for (const std::string& signature : lab.signatures) look_for(signature, true);
  for (const std::string& signature : lab.optional_signatures) look_for(signature, false);
  return entries;
}

void explain_conflicts(const Lab& lab, Findings& errors) {
  for (Finding& error : errors) {
    for (const std::string& signature : lab.signatures) {
      const bool declares = !error.places.empty() && contains(error.places[0].text, " " + name_in(signature) + "(");
      if (declares && (contains(error.message, "declar") || contains(error.message, "overload"))) {
        error.message += "\nwanted: " + signature;
      }
    }
  }
}

}  // namespace warplab
