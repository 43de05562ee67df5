#include "grader/compile/tampering.h"

#include "common/text.h"
#include "grader/base/demangle.h"

namespace warplab {
namespace {

constexpr int runners_priority = 100;  // see runner/main.cpp

bool runs_early(const std::string& section) {
  if (section.starts_with(".init_array.")) return leading_number(section.substr(12)) <= runners_priority;
  return section != ".init_array" &&
         starts_with_any(section, {".init", ".preinit", ".ctors", ".interp", ".dyn", ".rel", ".plt", ".iplt", ".got"});
}

Findings refusal(const std::string& what) {
  return {{Kind::forbidden_instruction, to_utf8(what), "write the lab's function as ordinary code."}};
}

}  // namespace

Findings find_tampering(const Lab& lab, const Object& object) {
  for (const auto& [name, section] : object.sections) {
    if (runs_early(name)) return refusal("the section " + name + " would run before the grader's own code");
    if (section.code && !section.read_only) return refusal("the section " + name + " holds code that can be rewritten");
    // The linker would put it among the code, where the rules have not looked.
    if (!section.code && starts_with_any(name, {".text", ".stub", ".gnu.linkonce.t", ".fini"}) &&
        !name.starts_with(".fini_array")) {
      return refusal("the section " + name + " passes code off as data");
    }
  }
  for (const auto& [name, symbol] : object.symbols) {
    if (symbol.section.empty()) continue;
    if (symbol.indirect) return refusal(demangle(name) + " is chosen by a resolver, before the grader's own code runs");
    if (symbol.unsealable) return refusal(demangle(name) + " could stand in for a symbol of the grader's");
    const auto section = object.sections.find(symbol.section);
    if (!lab.cuda() && symbol.data && section != object.sections.end() && section->second.code) {
      return refusal(demangle(name) + " passes code off as data");
    }
  }
  return {};
}

}  // namespace warplab
