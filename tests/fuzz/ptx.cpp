// A libFuzzer target: any text is either a module or a SyntaxError.
#include <cstdlib>

#include "grader/emulator/ptx/parser.h"

using namespace warplab::emulator;

int test_one_input(const std::uint8_t* data, std::size_t size) asm("LLVMFuzzerTestOneInput");

int test_one_input(const std::uint8_t* data, std::size_t size) {
  try {
    const Module module = parse_ptx({reinterpret_cast<const char*>(data), size});
    // What the translation relies on.
    for (std::size_t index = 0; index < module.locations.size(); ++index) {
      if (module.locations[index].inlined_at >= index) std::abort();
    }
    for (const auto& [name, function] : module.functions) {
      for (const auto& [label, statement] : function.labels) {
        if (statement > function.statements.size()) std::abort();
      }
      for (const Statement& statement : function.statements) {
        if (statement.location >= module.locations.size()) std::abort();
      }
    }
  } catch (const SyntaxError&) {
    return 0;
  }
  return 0;
}
