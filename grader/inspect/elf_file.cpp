#include "grader/inspect/elf_file.h"

#include <fcntl.h>

#include <memory>
#include <stdexcept>

#include "grader/base/descriptor.h"

namespace warplab::inspect {
namespace {

using ElfHandle = std::unique_ptr<Elf, int (*)(Elf*)>;

template <class Pointer>
Pointer required(Pointer result) {
  if (result == nullptr) throw std::runtime_error(elf_errmsg(-1));
  return result;
}

std::vector<ElfSymbol> symbols_of(Elf* elf, const std::vector<ElfSection>& sections) {
  const ElfSection* table = nullptr;
  Elf_Data* long_indices = nullptr;  // a file has them if it has over 65,279 sections
  for (const ElfSection& section : sections) {
    if (section.header.sh_type == SHT_SYMTAB && table == nullptr) table = &section;
    if (section.header.sh_type == SHT_SYMTAB_SHNDX) long_indices = elf_getdata(section.handle, nullptr);
  }
  std::vector<ElfSymbol> symbols;
  if (table == nullptr) return symbols;
  Elf_Data* const data = required(elf_getdata(table->handle, nullptr));
  GElf_Sym entry{};
  Elf32_Word long_index = 0;
  while (gelf_getsymshndx(data, long_indices, static_cast<int>(symbols.size()), &entry, &long_index) != nullptr) {
    const std::size_t index = entry.st_shndx == SHN_XINDEX     ? long_index
                              : entry.st_shndx < SHN_LORESERVE ? entry.st_shndx
                                                               : 0;
    const bool of_a_section = GELF_ST_TYPE(entry.st_info) == STT_SECTION;
    symbols.push_back(
        {entry,
         of_a_section ? sections.at(index).name : required(elf_strptr(elf, table->header.sh_link, entry.st_name)),
         index});
  }
  return symbols;
}

ElfFile read_elf(Elf* elf) {
  ElfFile file{sections_of(elf), {}};
  file.symbols = symbols_of(elf, file.sections);
  return file;
}

// The linker reads these, and puts none of their bytes into the program.
bool is_bookkeeping(const GElf_Shdr& header) {
  const GElf_Word type = header.sh_type;
  return (header.sh_flags & SHF_ALLOC) == 0 &&
         (type == SHT_NULL || type == SHT_RELA || type == SHT_REL || type == SHT_SYMTAB || type == SHT_STRTAB);
}

std::string section_name_of(const ElfFile& file, const ElfSymbol& symbol) {
  if (symbol.entry.st_shndx == SHN_UNDEF) return "";
  return symbol.section == 0 ? "*none*" : file.sections.at(symbol.section).name;
}

void print_sections(const ElfFile& file) {
  for (const ElfSection& section : file.sections) {
    const GElf_Shdr& header = section.header;
    if (is_bookkeeping(header)) continue;
    print_record<Listed::section>(section.name, header.sh_addralign, (header.sh_flags & SHF_EXECINSTR) != 0,
                                  (header.sh_flags & SHF_WRITE) == 0);
  }
}

void print_references(const ElfFile& file) {
  for (const ElfSection& section : file.sections) {
    const GElf_Word type = section.header.sh_type;
    if (type != SHT_RELA && type != SHT_REL) continue;
    const ElfSection& from = file.sections.at(section.header.sh_info);
    if ((from.header.sh_flags & SHF_ALLOC) == 0 && from.name.starts_with(".debug")) continue;
    Elf_Data* const data = required(elf_getdata(section.handle, nullptr));
    const auto print = [&](const auto& relocation) {
      print_record<Listed::reference>(from.name, relocation.r_offset,
                                      file.symbols.at(GELF_R_SYM(relocation.r_info)).name);
    };
    GElf_Rela with_addend{};
    for (int index = 0; type == SHT_RELA && gelf_getrela(data, index, &with_addend) != nullptr; ++index)
      print(with_addend);
    GElf_Rel plain{};
    for (int index = 0; type == SHT_REL && gelf_getrel(data, index, &plain) != nullptr; ++index) print(plain);
  }
}

}  // namespace

std::vector<ElfSection> sections_of(Elf* elf) {
  std::size_t names = 0;
  std::size_t count = 0;
  if (elf_getshdrstrndx(elf, &names) != 0 || elf_getshdrnum(elf, &count) != 0) throw std::runtime_error(elf_errmsg(-1));
  std::vector<ElfSection> sections(count);
  for (std::size_t index = 0; index < count; ++index) {
    ElfSection& section = sections[index];
    section.handle = required(elf_getscn(elf, index));
    required(gelf_getshdr(section.handle, &section.header));
    section.name = required(elf_strptr(elf, names, section.header.sh_name));
  }
  return sections;
}

void for_each_elf(const char* path, const std::function<void(const ElfFile&)>& visit) {
  elf_version(EV_CURRENT);
  const Descriptor file(checked(open(path, O_RDONLY), "open the file"));
  const ElfHandle whole(required(elf_begin(file.get(), ELF_C_READ_MMAP, nullptr)), elf_end);
  if (elf_kind(whole.get()) != ELF_K_AR) return visit(read_elf(whole.get()));
  for (Elf_Cmd command = ELF_C_READ_MMAP; command != ELF_C_NULL;) {
    const ElfHandle member(required(elf_begin(file.get(), command, whole.get())), elf_end);
    if (elf_kind(member.get()) == ELF_K_ELF) visit(read_elf(member.get()));
    command = elf_next(member.get());
  }
}

void print_symbols(const ElfFile& file) {
  for (const ElfSymbol& symbol : file.symbols) {
    if (symbol.name.empty()) continue;
    const GElf_Sym& entry = symbol.entry;
    const int type = GELF_ST_TYPE(entry.st_info);
    const int binding = GELF_ST_BIND(entry.st_info);
    const bool common = entry.st_shndx >= SHN_LORESERVE && entry.st_shndx != SHN_ABS && entry.st_shndx != SHN_XINDEX;
    print_record<Listed::symbol>(symbol.name, section_name_of(file, symbol), entry.st_value, entry.st_size,
                                 binding != STB_LOCAL, type == STT_FUNC, type == STT_OBJECT || type == STT_COMMON,
                                 type == STT_GNU_IFUNC, binding == STB_GNU_UNIQUE || common);
  }
}

void print_object(const ElfFile& file) {
  print_sections(file);
  print_symbols(file);
  print_references(file);
}

}  // namespace warplab::inspect
