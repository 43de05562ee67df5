// Each function has registers of its own, and a frame in the thread's local memory for its arrays and parameters.
#include <cstring>

#include "grader/emulator/scheduler/waiting.h"

namespace warplab::emulator {
namespace {

template <class Work>
void for_own_registers(const Routine& routine, Warp& warp, unsigned lane, Work work) {
  for (Register slot = routine.first_slot; slot < routine.first_wide_slot; ++slot)
    work(warp.values<std::uint32_t>(slot)[lane]);
  for (Register slot = routine.first_wide_slot; slot < routine.end_slot; slot += 2)
    work(warp.values<std::uint64_t>(slot)[lane]);
}

void pass(Warp& warp, unsigned lane, std::uint64_t to_frame, LocalVariable to, std::uint64_t from_frame,
          LocalVariable from) {
  const std::size_t own = std::size_t{lane} * code_of(warp).local_bytes;
  const std::size_t bytes = std::min(to.bytes, from.bytes);
  std::memcpy(warp.local.data() + own + to_frame + to.offset, warp.local.data() + own + from_frame + from.offset,
              bytes);
  std::memset(warp.written.data() + own + to_frame + to.offset, 1, bytes);
}

LocalVariable place_of(const Routine& routine, const Variable& parameter) {
  const auto found = routine.locals.find(parameter.name);
  return found == routine.locals.end() ? LocalVariable{} : found->second;
}

const Routine& callee_of(const Instruction& instruction, Warp& warp, unsigned lane) {
  const Code& code = code_of(warp);
  if (const std::optional<std::uint32_t> direct = code.calls[instruction.target].routine) return code.routines[*direct];
  const auto found = code.routine_at.find(warp.values<std::uint64_t>(instruction.operands[0])[lane]);
  if (found == code.routine_at.end()) {
    fail(
        instruction, warp, lane, Kind::crash, "this calls through a pointer that leads to no function of the device's",
        "an address that the host has taken is of no use in a kernel, and nor is an object with virtual functions that "
        "the host has made.");
  }
  return code.routines[found->second];
}

}  // namespace

void call(const Instruction& instruction, Warp& warp, const Path& path) {
  const Code& code = code_of(warp);
  const CallSite& site = code.calls[instruction.target];
  for_lanes(path.lanes, [&](unsigned lane) {
    const Routine& callee = callee_of(instruction, warp, lane);
    std::uint64_t& start = warp.values<std::uint64_t>(code.frame_start)[lane];
    std::uint64_t& end = warp.values<std::uint64_t>(code.frame_end)[lane];
    Frame frame{path.next, static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end)};
    start = (end / frame_alignment + 1) * frame_alignment;
    end = start + callee.frame_bytes;
    if (end > code.local_bytes)
      fail(instruction, warp, lane, Kind::unsupported,
           "the emulator cannot run calls that go " + std::to_string(path.depth) + " deep");
    if (code.recursive) for_own_registers(callee, warp, lane, [&](auto value) { frame.saved.push_back(value); });
    std::memset(warp.written.data() + lane * code.local_bytes + start, 0, callee.frame_bytes);
    const std::vector<Variable>& parameters = callee.function->parameters;
    for (std::size_t index = 0; index < std::min(parameters.size(), site.arguments.size()); ++index)
      pass(warp, lane, start, place_of(callee, parameters[index]), frame.start, site.arguments[index]);
    warp.frames[lane].push_back(std::move(frame));
    add_path(warp, {callee.entry, 1U << lane, path.depth + 1});
  });
}

void return_from_call(const Instruction& instruction, Warp& warp, const Path& path) {
  const Code& code = code_of(warp);
  const Routine& callee = code.routines[code.origins[code.index_of(instruction)].routine];
  for_lanes(path.lanes, [&](unsigned lane) {
    const Frame& frame = warp.frames[lane].back();
    const CallSite& site = code.calls[code.instructions[frame.call].target];
    std::uint64_t& start = warp.values<std::uint64_t>(code.frame_start)[lane];
    const std::vector<Variable>& results = callee.function->results;
    for (std::size_t index = 0; index < std::min(results.size(), site.results.size()); ++index)
      pass(warp, lane, frame.start, site.results[index], start, place_of(callee, results[index]));
    start = frame.start;
    warp.values<std::uint64_t>(code.frame_end)[lane] = frame.end;
    auto saved = frame.saved.begin();
    if (code.recursive) for_own_registers(callee, warp, lane, [&](auto& value) { value = *saved++; });
    add_path(warp, {frame.call + 1, 1U << lane, path.depth - 1});
    warp.frames[lane].pop_back();
  });
}

}  // namespace warplab::emulator
