#include "grader/compile/object.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "common/text.h"
#include "grader/compile/build_folder.h"

namespace warplab {
namespace {

// 0000000000000000 g     F .text._Z3addv<tab>000000000000002a _Z3addv
void read_symbol(Object& object, std::string_view line) {
  constexpr std::size_t flags_at = 17;
  constexpr std::size_t section_at = 25;
  const std::size_t tab = line.find('\t');
  if (tab == std::string_view::npos || tab < section_at) return;
  const std::string_view flags = line.substr(flags_at, section_at - flags_at);
  const std::string section(line.substr(section_at, tab - section_at));
  object.symbols[std::string(line.substr(line.rfind(' ') + 1))] = {
      section == "*UND*" ? "" : section,
      flags[0] != 'l',
      contains(flags, "F"),
      leading_number<std::size_t>(line.substr(tab + 1), 16),
      contains(flags, "O"),
      contains(flags, "i"),
      flags[0] == 'u' || section == "*COM*"};
}

//   3 .bss.tile  00000400  0000000000000000  0000000000000000  00040000  2**18  ALLOC
void read_section(Object& object, std::string_view line) {
  const std::string_view flags = line.substr(line.rfind(" 2**"));
  object.sections[words(line).at(1)] = {std::size_t{1} << (leading_number(flags.substr(4)) & 63),
                                        contains(flags, "CODE"), contains(flags, "READONLY")};
}

// 0000000000000015 R_X86_64_PLT32    memcpy-0x0000000000000004
void read_reference(Object& object, const std::string& section, std::string_view line) {
  const std::vector<std::string> fields = words(line);
  if (fields.size() != 3 || !fields[1].starts_with("R_")) return;
  const std::string target = fields[2].substr(0, fields[2].find_first_of("+-"));
  object.references.insert({section, {target, {section, leading_number<std::uint64_t>(fields[0], 16)}}});
}

// nvcc's constructor names every kernel, used or not.
bool registers_kernels(const std::string& section) {
  return contains(section, "__sti____cudaRegisterAll") || contains(section, "__nv_cudaEntityRegisterCallback");
}

}  // namespace

Object read_object(const BuildFolder& build_folder, const std::filesystem::path& path) {
  Object object{&build_folder, path, {}, {}, {}};
  const std::string listing =
      build_folder.output_of({"objdump", "--section-headers", "--syms", "--reloc", "--wide", path});
  std::string section;
  for (const std::string_view line : split(listing, '\n')) {
    if (line.starts_with("RELOCATION RECORDS FOR")) {
      section = between(line, "[", "]");
    } else if (section.empty() && contains(line, " 2**")) {
      read_section(object, line);
    } else if (section.empty()) {
      read_symbol(object, line);
    } else if (!section.starts_with(".debug")) {
      read_reference(object, section, line);
    }
  }
  return object;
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
  // nvcc gives a kernel's host function a stub that is named after it. An emulated kernel starts with a call.
  const auto [first, last] = object.references.equal_range(object.symbols.at(symbol).section);
  return std::any_of(first, last,
                     [](const auto& entry) { return contains(entry.second.target, "3emu12enter_kernel"); }) ||
         std::any_of(object.symbols.begin(), object.symbols.end(), [&](const auto& entry) {
           return contains(entry.first, "__device_stub_") && contains(entry.first, "__device_stub_" + symbol);
         });
}

std::string demangle(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  return name ? name.get() : symbol;
}

}  // namespace warplab
