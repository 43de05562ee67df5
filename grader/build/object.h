// What an object file defines and uses. It is compiled with one section for each function and variable.
#pragma once
#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace warplab {

struct CodeAddress {
  std::string section;
  std::uint64_t offset = 0;
};

struct Symbol {
  std::string section;  // empty when the file only uses it
  bool exported = false;
  bool function = false;
  std::size_t bytes = 0;
};

struct Reference {
  std::string target;  // a symbol or a section
  CodeAddress from;
};

struct Object {
  std::filesystem::path path;
  std::map<std::string, Symbol> symbols;
  std::multimap<std::string, Reference> references;  // by the section that makes them
  std::map<std::string, std::size_t> alignments;     // of the sections
};

Object read_object(const std::filesystem::path& path);

// The sections that the given symbols and the static constructors lead to. What only `main` uses is not among them.
std::set<std::string> reachable_sections(const Object& object, const std::vector<std::string>& roots);

bool is_kernel(const Object& object, const std::string& symbol);

std::string demangle(const std::string& symbol);

}  // namespace warplab
