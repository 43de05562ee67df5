#include "grader/compile/object.h"

#include <algorithm>

#include "common/text.h"
#include "grader/base/demangle.h"
#include "grader/compile/inspector.h"

namespace warplab {
namespace {

std::vector<std::pair<std::string, Symbol>> symbols_in(std::string_view listing) {
  std::vector<std::pair<std::string, Symbol>> symbols;
  for (const auto& [name, section, address, bytes, exported, function, data, indirect, unsealable] :
       records_in<Listed::symbol>(listing)) {
    symbols.emplace_back(
        name, Symbol{section, flag_field(exported), flag_field(function), number_field(bytes), flag_field(data),
                     flag_field(indirect), flag_field(unsealable), number_field(address)});
  }
  return symbols;
}

}  // namespace

std::vector<std::pair<std::string, Symbol>> read_symbols(const BuildFolder& build_folder,
                                                         const std::filesystem::path& path) {
  return symbols_in(inspect(build_folder, "symbols", path));
}

Object read_object(const BuildFolder& build_folder, const std::filesystem::path& path) {
  Object object{&build_folder, path, {}, {}, {}};
  const std::string listing = inspect(build_folder, "object", path);
  for (const auto& [name, symbol] : symbols_in(listing)) object.symbols[name] = symbol;
  for (const auto& [name, alignment, code, read_only] : records_in<Listed::section>(listing))
    object.sections[name] = {number_field(alignment), flag_field(code), flag_field(read_only)};
  for (const auto& [section, offset, target] : records_in<Listed::reference>(listing))
    object.references.insert({section, {target, {section, number_field(offset)}}});
  return object;
}

bool registers_kernels(const std::string& section) {
  return contains(section, "__sti____cudaRegisterAll") || contains(section, "__nv_cudaEntityRegisterCallback") ||
         contains(section, "__cuda_module_ctor") || contains(section, "__cuda_register_globals");
}

std::set<std::string> reachable_sections(const Object& object, const std::vector<std::string>& roots) {
  std::vector<std::string> pending = roots;
  for (const auto& entry : object.references) {
    if (entry.first.starts_with(".init_array")) pending.push_back(entry.first);
  }
  std::set<std::string> reached;
  while (!pending.empty()) {
    const auto symbol = object.symbols.find(pending.back());
    const std::string section = symbol == object.symbols.end() ? pending.back() : symbol->second.section;
    pending.pop_back();
    if (section.empty() || registers_kernels(section) || !reached.insert(section).second) continue;
    const auto [first, last] = object.references.equal_range(section);
    for (auto reference = first; reference != last; ++reference) pending.push_back(reference->second.target);
  }
  return reached;
}

bool is_kernel(const Object& object, const std::string& symbol) {
  // nvcc gives a kernel's host function a stub that is named after it. With clang, the stub is the host function.
  return kernel_name(symbol) != demangle(symbol) ||
         std::any_of(object.symbols.begin(), object.symbols.end(), [&](const auto& entry) {
           return contains(entry.first, "__device_stub_") && contains(entry.first, "__device_stub_" + symbol);
         });
}

std::string kernel_name(const std::string& symbol) {
  const std::string name = demangle(symbol);
  // nvcc's stubs go on with a mangled name, and its templates' start with a word of their own.
  const bool of_nvcc = contains(name, "__device_stub__Z") || contains(name, "__wrapper_");
  return of_nvcc ? name : replace_all(name, "__device_stub__", "");
}

}  // namespace warplab
