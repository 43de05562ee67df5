#include "grader/runner/emulated/symbols.h"

#include <fstream>
#include <map>

#include "grader/emulator/include/emu/runtime_types.h"
#include "grader/model/verdict.h"

namespace emu {

// Twice the most that a block can have, so that an overrun stays within it.
alignas(EMU_SHARED_MARK) char dynamic_shared[2 * cudaDeviceProp().sharedMemPerBlockOptin];

// The linker sorts by alignment, so each of these follows the last device variable of its section and keeps all else
// at a distance.
#define EMU_SPACER [[gnu::used, gnu::retain]] alignas(EMU_DEVICE_MARK)
EMU_SPACER const char after_constants[EMU_DEVICE_MARK] = {1};
EMU_SPACER char after_data[EMU_DEVICE_MARK] = {1};
EMU_SPACER char after_zeros[EMU_DEVICE_MARK];

namespace {

struct Function {
  CodeAddress end;
  bool copying;
  KernelInfo kernel;
};

struct Symbols {
  std::map<CodeAddress, Function> functions;
  std::vector<Region*> shared;  // the dynamic one is last
};

Symbols& symbols() {
  static Symbols loaded;
  return loaded;
}

Function* function_at(CodeAddress address) {
  auto after = symbols().functions.upper_bound(address);
  return after != symbols().functions.begin() && address < (--after)->second.end ? &after->second : nullptr;
}

Region& add_variable(std::uintptr_t start, std::size_t bytes, Space space, const std::string& name) {
  return add_region({.start = start, .bytes = bytes, .space = space, .name = name, .variable = true});
}

}  // namespace

void load_symbols() {
  const std::map<std::string, Space> spaces{{"global", Space::global},      {"constant", Space::constant},
                                            {"shared", Space::shared},      {"managed", Space::managed},
                                            {"host", Space::host_variable}, {"unchecked", Space::unchecked}};
  std::ifstream table("symbols.txt");
  if (!table) throw warplab::GraderError("the emulator cannot read symbols.txt");
  std::string kind;
  std::string name;
  CodeAddress start = 0;
  CodeAddress bytes = 0;
  std::size_t shared_bytes = 0;
  while (std::getline(table >> kind >> start >> bytes >> shared_bytes >> std::ws, name)) {
    if (!spaces.contains(kind)) {
      symbols().functions[start] = {start + bytes, kind == "copying", {start, shared_bytes}};
      continue;
    }
    Region& variable = add_variable(start, bytes, spaces.at(kind), name);
    if (variable.space == Space::shared) symbols().shared.push_back(&variable);
  }
  symbols().shared.push_back(
      &add_variable(reinterpret_cast<std::uintptr_t>(dynamic_shared), 0, Space::shared, "the dynamic shared memory"));
}

KernelInfo* kernel_at(CodeAddress address) {
  Function* const function = function_at(address);
  return function == nullptr || function->copying ? nullptr : &function->kernel;
}

bool is_copying(CodeAddress address) {
  const Function* const function = function_at(address);
  return function != nullptr && function->copying;
}

const std::vector<Region*>& shared_variables() { return symbols().shared; }

Region& dynamic_shared_region() { return *symbols().shared.back(); }

}  // namespace emu
