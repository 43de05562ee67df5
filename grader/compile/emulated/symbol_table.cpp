#include "grader/compile/emulated/symbol_table.h"

#include <fmt/format.h>

#include <regex>

#include "common/text.h"
#include "grader/compile/build_folder.h"

namespace warplab {
namespace {

// A copy or move constructor or assignment.
bool is_copying(const std::string& symbol) {
  static const std::regex pattern(R"((C[12]|aS)E(RV?K|O)S\w*_$)");
  return std::regex_search(symbol.substr(symbol.size() - std::min<std::size_t>(symbol.size(), 16)), pattern);
}

// Empty for a symbol that the runtime need not know.
std::string kind_of(const Object& object, const DeviceCode& code, const std::string& name) {
  const Symbol& symbol = object.symbols.at(name);
  if (symbol.function) return is_kernel(object, name) ? "kernel" : is_copying(name) ? "copying" : "";
  constexpr std::array marked{"", "global", "constant", "shared", "managed"};
  const Mark mark = mark_of(object, symbol.section);
  if (name.starts_with("_ZGV") ||
      (mark == Mark::none && (code.sections.contains(symbol.section) || is_compiler_data(name))))
    return "unchecked";
  return mark == Mark::none ? "host" : marked.at(static_cast<std::size_t>(mark));
}

std::string variable_name(const std::string& symbol) {
  const std::string name = demangle(symbol);
  return name.substr(name.rfind(':') + 1);
}

}  // namespace

std::string symbol_table(const Object& object, const DeviceCode& code, const std::filesystem::path& program) {
  std::map<std::string, std::size_t> shared_bytes;
  for (const KernelCode& kernel : code.kernels) shared_bytes[kernel.symbol] = kernel.static_shared_bytes;
  std::string table;
  for (const auto& [name, linked] : read_symbols(*object.build_folder, program)) {
    const auto symbol = object.symbols.find(name);
    // The runtime may have a local symbol of the same name.
    if (linked.bytes == 0 || symbol == object.symbols.end() || symbol->second.bytes != linked.bytes) continue;
    const std::string kind = kind_of(object, code, name);
    if (kind.empty()) continue;
    table +=
        fmt::format("{} {} {} {} {}\n", kind, linked.address, linked.bytes, shared_bytes[name], variable_name(name));
  }
  return table;
}

}  // namespace warplab
