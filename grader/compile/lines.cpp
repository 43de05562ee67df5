#include "grader/compile/lines.h"

#include <fmt/core.h>

#include "common/text.h"

namespace warplab {
namespace {

std::optional<Place> first_place(const Source& source, const BuildFolder& build_folder,
                                 const std::vector<std::string>& addr2line) {
  const std::string answer = build_folder.run_tool(addr2line).output;
  for (const std::string_view location : split(answer, '\n')) {
    if (auto place = source.place(location)) return place;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Place> place_of(const Program& program, const std::vector<std::uint64_t>& addresses) {
  if (addresses.empty()) return std::nullopt;
  std::vector<std::string> line{"addr2line", "--inlines", "--exe", program.executable};
  for (const std::uint64_t address : addresses) line.push_back(fmt::format("{:#x}", address));
  return first_place(program.source(), *program.build_folder, line);
}

std::map<std::uint64_t, Place> places_by_address(const Program& program, const std::set<std::uint64_t>& addresses,
                                                 Inlined inlined) {
  std::map<std::uint64_t, Place> places;
  if (addresses.empty()) return places;
  std::vector<std::string> line{"addr2line", "--addresses", "--exe", program.executable};
  if (inlined == Inlined::counts) line.emplace_back("--inlines");
  for (const std::uint64_t address : addresses) line.push_back(fmt::format("{:#x}", address));
  const std::string answer = program.build_folder->output_of(line);
  std::uint64_t address = 0;
  for (const std::string_view row : split(answer, '\n')) {
    if (row.starts_with("0x")) address = leading_number<std::uint64_t>(row.substr(2), 16);
    if (const std::optional<Place> place = program.source().place(row)) places.emplace(address, *place);
  }
  return places;
}

std::vector<Place> places_of(const Source& source, const Object& object, const CodeAddress& address) {
  const std::string offset = fmt::format("{:#x}", address.offset);
  const auto place =
      first_place(source, *object.build_folder,
                  {"addr2line", "--inlines", "--exe", object.path, "--section", address.section, offset});
  return place ? std::vector{*place} : std::vector<Place>{};
}

}  // namespace warplab
