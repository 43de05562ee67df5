#include "grader/emulator/code.h"

#include "grader/emulator/scheduler/grid.h"

namespace warplab::emulator {

std::optional<SourceLine> Code::own_line(std::uint32_t instruction) const {
  const Origin& origin = origins[instruction];
  if (origin.own_location == 0) return std::nullopt;
  const Module& module = *routines[origin.routine].module;
  const Location& location = module.locations[origin.own_location];
  return SourceLine{module.files.at(location.file), location.line};
}

bool Code::is_own(std::uint32_t instruction) const {
  const Origin& origin = origins[instruction];
  return origin.own_location != 0 && origin.own_location == origin.location;
}

bool Code::is_deep_in_library(std::uint32_t instruction) const {
  const Origin& origin = origins[instruction];
  const std::vector<Location>& locations = routines[origin.routine].module->locations;
  int depth = 0;
  std::optional<std::uint32_t> at = origin.location;
  for (; at && *at != origin.own_location; at = locations[*at].inlined_at) ++depth;
  return depth > 2 || origin.own_location == 0 || of_library;
}

const Code& code_of(const Warp& warp) { return warp.block->grid.code; }

std::optional<SourceLine> line_of(const Instruction& instruction, const Warp& warp, unsigned lane) {
  const Code& code = code_of(warp);
  std::optional<SourceLine> line = code.own_line(code.index_of(instruction));
  for (auto frame = warp.frames[lane].rbegin(); !line && frame != warp.frames[lane].rend(); ++frame)
    line = code.own_line(frame->call);
  return line;
}

Triple thread_index(const Warp& warp, unsigned lane) {
  return thread_index(warp.block->grid.launch, warp.number * warp_lanes + lane);
}

Triple block_index(const Warp& warp) { return warp.block->index; }

}  // namespace warplab::emulator
