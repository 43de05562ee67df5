// What an object file defines and uses. It is compiled with one section for each function and variable.
#pragma once
#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace warplab {

class BuildFolder;

struct CodeAddress {
  std::string section;
  std::uint64_t offset = 0;
};

struct Symbol {
  std::string section;  // empty when the file only uses it
  bool exported = false;
  bool function = false;
  std::size_t bytes = 0;
  bool data = false;
  bool indirect = false;      // an ifunc
  bool unsealable = false;    // it cannot be made local
  std::uint64_t address = 0;  // in an object file, within its section
};

struct Section {
  std::size_t alignment = 1;
  bool code = false;
  bool read_only = false;
};

struct Reference {
  std::string target;  // a symbol or a section
  CodeAddress from;
};

struct Object {
  const BuildFolder* build_folder = nullptr;  // where the tools that read it run
  std::filesystem::path path;
  std::map<std::string, Symbol> symbols;
  std::multimap<std::string, Reference> references;  // by the section that makes them
  std::map<std::string, Section> sections;
};

Object read_object(const BuildFolder& build_folder, const std::filesystem::path& path);

// By name. A linked program may have several local symbols of one name.
std::vector<std::pair<std::string, Symbol>> read_symbols(const BuildFolder& build_folder,
                                                         const std::filesystem::path& path);

// The compiler's constructor names every kernel and device variable, used or not.
bool registers_kernels(const std::string& section);

// The sections that the given symbols and the static constructors lead to. What only `main` uses is not among them.
std::set<std::string> reachable_sections(const Object& object, const std::vector<std::string>& roots);

bool is_kernel(const Object& object, const std::string& symbol);
// Demangled, and for the host function that clang makes of a kernel, as the kernel was written.
std::string kernel_name(const std::string& symbol);

}  // namespace warplab
