// Finds source lines in DWARF with libdw.
#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "grader/inspect/elf_file.h"

namespace warplab::inspect {
namespace {

// Only the file's own debugging information is read. The standard callback would also ask servers for more.
int no_separate_file(Dwfl_Module* /*module*/, void** /*data*/, const char* /*name*/, Dwarf_Addr /*base*/,
                     const char* /*file*/, const char* /*link*/, GElf_Word /*checksum*/, char** /*found*/) {
  return -1;
}

constexpr Dwfl_Callbacks offline_callbacks{nullptr, no_separate_file, dwfl_offline_section_address, nullptr};

// libdw gives each section of an object file an address of its own.
Dwarf_Addr start_of(Dwfl_Module* module, const std::string& name) {
  if (name.empty()) return 0;
  Dwarf_Addr bias = 0;
  for (const ElfSection& section : sections_of(dwfl_module_getelf(module, &bias))) {
    if (section.name == name) return section.header.sh_addr + bias;
  }
  throw std::runtime_error("there is no section " + name);
}

// Outermost first. A lambda's code may be described inside a function that does not hold it, so all are searched.
void add_inlined_calls(std::vector<Dwarf_Die>& calls, Dwarf_Die* parent, Dwarf_Addr address) {
  Dwarf_Die child{};
  for (int ended = dwarf_child(parent, &child); ended == 0; ended = dwarf_siblingof(&child, &child)) {
    if (dwarf_tag(&child) == DW_TAG_inlined_subroutine) {
      if (dwarf_haspc(&child, address) != 1) continue;
      calls.push_back(child);
    }
    add_inlined_calls(calls, &child, address);
  }
}

Dwarf_Word number_in(Dwarf_Die* entry, unsigned name) {
  Dwarf_Attribute attribute{};
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(entry, name, &attribute), &number);
  return number;
}

void print_lines_at(Dwfl_Module* module, Dwarf_Addr address, std::uint64_t label) {
  int line = 0;
  const char* const file =
      dwfl_lineinfo(dwfl_module_getsrc(module, address), nullptr, &line, nullptr, nullptr, nullptr);
  if (file == nullptr) return;
  print_record<Listed::line>(label, file, line);
  Dwarf_Addr bias = 0;
  Dwarf_Die* const unit = dwfl_module_addrdie(module, address, &bias);
  Dwarf_Files* files = nullptr;
  if (unit == nullptr || dwarf_getsrcfiles(unit, &files, nullptr) != 0) return;
  std::vector<Dwarf_Die> calls;
  add_inlined_calls(calls, unit, address - bias);
  std::reverse(calls.begin(), calls.end());
  for (Dwarf_Die& call : calls) {
    if (const char* const caller = dwarf_filesrc(files, number_in(&call, DW_AT_call_file), nullptr, nullptr))
      print_record<Listed::line>(label, caller, number_in(&call, DW_AT_call_line));
  }
}

}  // namespace

void print_lines(const char* path, const std::string& section, const std::vector<std::uint64_t>& addresses) {
  const std::unique_ptr<Dwfl, void (*)(Dwfl*)> session(dwfl_begin(&offline_callbacks), dwfl_end);
  Dwfl_Module* const module = dwfl_report_offline(session.get(), "", path, -1);
  if (module == nullptr || dwfl_report_end(session.get(), nullptr, nullptr) != 0)
    throw std::runtime_error(dwfl_errmsg(-1));
  const Dwarf_Addr start = start_of(module, section);
  for (const std::uint64_t address : addresses) print_lines_at(module, start + address, address);
}

}  // namespace warplab::inspect
