#include "grader/compile/lines.h"

#include "common/text.h"
#include "grader/compile/inspector.h"

namespace warplab {
namespace {

struct Frame {
  std::uint64_t address;
  std::optional<Place> place;  // absent unless it is the student's
};

// For each address, its own line and then those of the calls that were inlined there. A student can spoil the
// debugging information, so what cannot be read has no lines.
std::vector<Frame> frames_at(const Source& source, const BuildFolder& build_folder, const std::filesystem::path& file,
                             const std::string& section, const std::vector<std::uint64_t>& addresses) {
  if (addresses.empty()) return {};
  std::vector<std::string> arguments{build_folder.installation().programs / "inspect", "lines", file, section};
  for (const std::uint64_t address : addresses) arguments.push_back(std::to_string(address));
  std::vector<Frame> frames;
  for (const auto& [address, path, line] : records_in<Listed::line>(build_folder.run_tool(arguments).output))
    frames.push_back({number_field(address), source.place(path, leading_number(line))});
  return frames;
}

std::optional<Place> first_place(const std::vector<Frame>& frames) {
  const auto first = std::find_if(frames.begin(), frames.end(), [](const Frame& frame) { return frame.place; });
  return first == frames.end() ? std::nullopt : first->place;
}

}  // namespace

std::optional<Place> place_of(const Program& program, const std::vector<std::uint64_t>& addresses) {
  return first_place(frames_at(program.source(), *program.build_folder, program.executable, "", addresses));
}

std::map<std::uint64_t, Place> places_by_address(const Program& program, const std::set<std::uint64_t>& addresses,
                                                 Inlined inlined) {
  std::map<std::uint64_t, Place> places;
  std::set<std::uint64_t> seen;
  for (const Frame& frame : frames_at(program.source(), *program.build_folder, program.executable, "",
                                      {addresses.begin(), addresses.end()})) {
    const bool innermost = seen.insert(frame.address).second;
    if (frame.place && (innermost || inlined == Inlined::counts)) places.emplace(frame.address, *frame.place);
  }
  return places;
}

std::vector<Place> places_of(const Object& object, const CodeAddress& address) {
  const auto place = first_place(
      frames_at(object.build_folder->source(), *object.build_folder, object.path, address.section, {address.offset}));
  return place ? std::vector{*place} : std::vector<Place>{};
}

}  // namespace warplab
