#include "grader/emulator/checks/findings.h"

namespace warplab::emulator {
namespace {

constexpr std::size_t most_held = 8;  // of a kind

std::string text_of(const Triple& index) {
  return "(" + std::to_string(index[0]) + "," + std::to_string(index[1]) + "," + std::to_string(index[2]) + ")";
}

bool may_come_from_garbage(const Grid& grid, Kind kind) {
  return grid.machine.sampling.incomplete() && (grid.code.follows_data || kind == Kind::uninitialized_read);
}

void complete(const Instruction& instruction, Warp& warp, unsigned lane, Fault& fault, const std::string& action) {
  lane = warp.block->grid.one_thread.value_or(lane);
  if (fault.site.remark.view().empty()) fault.site = site_of(instruction, warp, lane, action);
  for (Listener* const listener : warp.block->grid.listeners) listener->on_fault(fault, instruction, warp, lane);
}

}  // namespace

std::string thread_name(const Launch& launch, std::uint64_t block, unsigned rank) {
  return "thread " + text_of(thread_index(launch, rank)) + " of block " + text_of(block_index(launch, block));
}

Site site_in(const Work& work, std::uint32_t instruction, const std::string& remark) {
  const std::optional<SourceLine> line = work.code->own_line(instruction);
  Site site = line ? Site{.location = {line->text()}} : work.site;
  site.remark = {remark};
  return site;
}

Site site_of(const Instruction& instruction, const Warp& warp, unsigned lane, const std::string& action) {
  const Grid& grid = warp.block->grid;
  const std::optional<SourceLine> line = line_of(instruction, warp, lane);
  Site site = line ? Site{.location = {line->text()}} : grid.work.site;
  site.remark = {(action.empty() ? "in " : action + " by ") +
                 thread_name(grid.launch, warp.block->number, warp.number * warp_lanes + lane)};
  return site;
}

bool is_news(const Warp& warp, Kind kind, std::uint32_t instruction, std::uint32_t other) {
  const std::uint64_t key = static_cast<std::uint64_t>(kind) << 56 | std::uint64_t{instruction} << 32 | other;
  return warp.block->grid.noticed.insert(key).second;
}

void report(const Instruction& instruction, Warp& warp, unsigned lane, Fault fault, const std::string& action) {
  Grid& grid = warp.block->grid;
  if (may_come_from_garbage(grid, fault.kind)) return;
  complete(instruction, warp, lane, fault, action);
  std::size_t alike = 0;
  for (const Fault& other : grid.held) {
    if (other.kind != fault.kind || other.warning != fault.warning) continue;
    // An unrolled loop has many instructions on one line.
    const bool same = other.site.location.view() == fault.site.location.view() &&
                      other.other.location.view() == fault.other.location.view();
    alike += same ? most_held : 1;
  }
  if (alike < most_held) grid.held.push_back(fault);
}

void fail(const Instruction& instruction, Warp& warp, unsigned lane, Fault fault, const std::string& action) {
  Grid& grid = warp.block->grid;
  if (fault.kind == Kind::unsupported) fault.warning = 1;
  if (fault.kind != Kind::unsupported && may_come_from_garbage(grid, fault.kind)) throw Abandoned{};
  complete(instruction, warp, lane, fault, action);
  send_held(grid);
  throw FatalFault{fault};
}

void fail(const Instruction& instruction, Warp& warp, unsigned lane, Kind kind, const std::string& message,
          std::string_view hint) {
  fail(instruction, warp, lane, {kind, {message}, hint}, "");
}

void send(Machine& machine, const Fault& fault) {
  const std::lock_guard lock(machine.reporting);
  if (fault.warning == 0 && !machine.first_error) machine.first_error = fault;
  std::string places;
  for (const Site& site : {fault.site, fault.other}) {
    places += site.location.view();
    for (const std::uint64_t address : site.addresses) places += " " + std::to_string(address);
  }
  if (machine.reported.emplace(fault.kind, fault.warning != 0, places).second) machine.outlets.report(fault);
}

void send_held(Grid& grid) {
  const std::vector<Fault> held = std::exchange(grid.held, {});
  for (const Fault& fault : held) {
    // A read that races with the first write may well come before it.
    const auto explains = [&](const Fault& race) {
      const std::string_view line = fault.site.location.view();
      return race.kind == Kind::race && race.warning == 0 &&
             (race.site.location.view() == line || race.other.location.view() == line);
    };
    if (fault.kind != Kind::uninitialized_read || std::none_of(held.begin(), held.end(), explains))
      send(grid.machine, fault);
  }
}

}  // namespace warplab::emulator
