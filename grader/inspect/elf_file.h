// An ELF file as libelf reads it. Everything here throws std::runtime_error.
#pragma once
#include <gelf.h>

#include <cstdint>
#include <cstdio>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "grader/protocol/inspection.h"

namespace warplab::inspect {

struct ElfSection {
  Elf_Scn* handle;
  GElf_Shdr header;
  std::string name;
};

struct ElfSymbol {
  GElf_Sym entry;
  std::string name;     // for a section's own symbol, that of the section
  std::size_t section;  // its index; 0 if the symbol lies in none
};

// Both lists are in the file's order, so that its indices hold.
struct ElfFile {
  std::vector<ElfSection> sections;
  std::vector<ElfSymbol> symbols;
};

std::vector<ElfSection> sections_of(Elf* elf);

// Visits the file or, if it is an archive, each object in it.
void for_each_elf(const char* path, const std::function<void(const ElfFile&)>& visit);

void print_object(const ElfFile& file);
void print_symbols(const ElfFile& file);
void print_code(const ElfFile& file);
void print_lines(const char* path, const std::string& section, const std::vector<std::uint64_t>& addresses);

// Prints one record of protocol/inspection.h.
template <Listed kind, class... Fields>
void print_record(const Fields&... fields) {
  static_assert(sizeof...(fields) == fields_of(kind));
  const auto print = [](const auto& field) {
    if constexpr (std::is_arithmetic_v<std::remove_cvref_t<decltype(field)>>) {
      std::printf("%llu%c", static_cast<unsigned long long>(field), 0);
    } else {
      std::printf("%s%c", std::string(field).c_str(), 0);
    }
  };
  print(static_cast<int>(kind));
  (print(fields), ...);
}

}  // namespace warplab::inspect
