#include "grader/emulator/debugger/history.h"

#include <algorithm>
#include <cstring>

namespace warplab::emulator::debugger {

void History::begin(const Code& code, std::uint32_t instruction, Lanes lanes, const SourceLine* line) {
  if (instruction == code.routines.front().entry) {
    *this = {};
    executed_.resize(code.instructions.size());
  }
  const std::uint32_t routine = code.origins[instruction].routine;
  if (instruction == code.routines[routine].entry) {
    for (std::size_t i = instruction; i < executed_.size() && code.origins[i].routine == routine; ++i) {
      executed_[i] &= ~lanes;
    }
  }
  instruction_ = instruction;
  lanes_ = lanes;
  if (line == nullptr || (line == line_ && (lanes & ~on_line_) == 0)) return;
  line_ = line;
  on_line_ = lanes;
  push({lanes, line});
}

void History::add(const MemoryRequest& request) {
  if (request.space == Space::local) return;
  push({request.lanes, nullptr});
  events_.back().access = std::make_unique<Access>(
      Access{&request.instruction, request.use, request.bytes, request.region, request.offsets, request.start});
  without_values_ = std::min(without_values_ + 1, events_.size());
}

void History::complete(Warp& warp) {
  executed_[instruction_] |= lanes_;
  for (; without_values_ != 0; --without_values_) {
    const Event& event = events_[events_.size() - without_values_];
    Access& access = *event.access;
    access.values.resize(warp_lanes * access.bytes);
    for_lanes(event.lanes, [&](unsigned lane) {
      const std::uint32_t offset = access.offsets[lane];
      const std::uint64_t address =
          access.region != nullptr ? access.region->address + offset : shared_address(warp, offset);
      const std::byte* const bytes =
          peek(warp, lane, access.region != nullptr ? Space::global : Space::shared, address, access.bytes);
      if (bytes != nullptr) std::memcpy(&access.values[lane * access.bytes], bytes, access.bytes);
    });
  }
}

std::vector<Visit> History::last_visits(unsigned lane, std::size_t count) const {
  std::vector<Visit> visits;
  const SourceLine* const oldest_line = forgotten_[lane];
  if (oldest_line != nullptr) visits.push_back({oldest_line});
  for (const Event& event : events_) {
    if ((event.lanes >> lane & 1) == 0) continue;
    if (event.access == nullptr) {
      if (visits.empty() || visits.back().line != event.line) visits.push_back({event.line});
    } else if (!visits.empty() && !event.access->values.empty()) {
      visits.back().accesses.push_back(event.access.get());
    }
  }
  visits.erase(visits.begin(), visits.end() - static_cast<std::ptrdiff_t>(std::min(count, visits.size())));
  return visits;
}

void History::push(Event event) {
  constexpr std::size_t most_events = 256;
  if (events_.size() == most_events) {
    const Event& oldest = events_.front();
    if (oldest.line != nullptr) for_lanes(oldest.lanes, [&](unsigned lane) { forgotten_[lane] = oldest.line; });
    events_.pop_front();
  }
  events_.push_back(std::move(event));
}

}  // namespace warplab::emulator::debugger
