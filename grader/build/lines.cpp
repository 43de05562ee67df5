#include "grader/build/lines.h"

#include <fmt/core.h>

#include "common/text.h"
#include "grader/system/process.h"

namespace warplab {
namespace {

std::optional<Place> first_place(const Source& source, const Command& addr2line) {
  const std::string answer = run_to_end(addr2line).output;
  for (const std::string_view location : split(answer, '\n')) {
    if (auto place = source.place(location)) return place;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Place> place_of(const Source& source, const std::filesystem::path& program,
                              const std::vector<std::uint64_t>& addresses) {
  if (addresses.empty()) return std::nullopt;
  Command command{{"addr2line", "--inlines", "--exe", program}};
  for (const std::uint64_t address : addresses) command.arguments.push_back(fmt::format("{:#x}", address));
  return first_place(source, command);
}

std::vector<Place> places_of(const Source& source, const Object& object, const CodeAddress& address) {
  const std::string offset = fmt::format("{:#x}", address.offset);
  const auto place =
      first_place(source, {{"addr2line", "--inlines", "--exe", object.path, "--section", address.section, offset}});
  return place ? std::vector{*place} : std::vector<Place>{};
}

}  // namespace warplab
