// inspect: reads what a student's file was compiled to, and prints it as protocol/inspection.h says.
// It is a program of its own, so that those bytes are parsed inside the sandbox and never in the judge.
#include <cstdio>
#include <map>
#include <stdexcept>

#include "grader/inspect/elf_file.h"

int main(int count, char** arguments) try {
  using namespace warplab::inspect;
  const std::map<std::string, void (*)(const ElfFile&)> listings{
      {"object", print_object}, {"symbols", print_symbols}, {"code", print_code}};
  const std::string request = count > 1 ? arguments[1] : "";
  if (count == 3 && listings.contains(request)) {
    for_each_elf(arguments[2], listings.at(request));
  } else if (count > 3 && request == "lines") {
    std::vector<std::uint64_t> addresses;
    for (int index = 4; index < count; ++index) addresses.push_back(std::stoull(arguments[index]));
    print_lines(arguments[2], arguments[3], addresses);
  } else {
    throw std::runtime_error("usage: inspect object|symbols|code FILE, or inspect lines FILE SECTION ADDRESS...");
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "inspect: %s\n", error.what());
  return 1;
}
