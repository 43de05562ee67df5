#include "grader/runner/emulated/trace.h"

#include <algorithm>
#include <bit>
#include <fstream>
#include <map>
#include <set>
#include <span>
#include <tuple>
#include <utility>

namespace emu {

bool tracing = false;

namespace {

constexpr std::size_t sector_bytes = 32;
constexpr std::size_t banks = 32;
constexpr std::size_t bank_bytes = 4;

enum class What : std::uint8_t { global_load, global_store, shared_load, shared_store, branch };
constexpr std::array what_names{"global_load", "global_store", "shared_load", "shared_store", "branch"};

// The lanes of a warp move together, so their nth visits to one instruction since the last barrier are one request.
struct Event {
  Tick barrier = 0;
  CodeAddress code = 0;
  CodeAddress caller = 0;
  What what = What::branch;
  std::uint8_t lane = 0;
  bool atomic = false;
  std::uint32_t visit = 0;
  std::uint32_t bytes = 0;
  std::uintptr_t address = 0;  // of the data, or of where the branch went

  auto instruction() const { return std::tie(barrier, code, caller, what); }
};

struct Totals {
  std::uint64_t requests = 0;
  std::uint64_t cost = 0;
  std::uint64_t ideal = 0;
  std::uint64_t bytes = 0;
};

struct Trace {
  std::array<std::vector<Event>, most_threads> events;  // of the running block
  std::array<Event, most_threads> comparisons;          // each thread's last, until its branch is taken
  std::map<std::tuple<What, CodeAddress, CodeAddress>, Totals> totals;
  std::set<std::tuple<CodeAddress, unsigned, std::size_t>> launches;
};

Trace& trace() {
  static Trace all;
  return all;
}

unsigned rank() { return execution.thread->id % most_threads; }
bool in_traced_kernel() { return tracing && execution.thread != nullptr && execution.thread->in_kernel; }

Event event_at(void* const* frame) {
  const auto before = [](const void* address) {
    return static_cast<CodeAddress>(reinterpret_cast<std::uintptr_t>(address) - 1);
  };
  return {.barrier = execution.barrier_passed,
          .code = before(frame[1]),
          .caller = before(static_cast<void* const*>(frame[0])[1]),
          .lane = static_cast<std::uint8_t>(rank() % warp_lanes)};
}

// The numbers of the pieces of that size which the lanes touch.
std::vector<std::uintptr_t> pieces(std::span<const Event> lanes, std::size_t size) {
  std::vector<std::uintptr_t> found;
  for (const Event& lane : lanes) {
    for (std::uintptr_t piece = lane.address / size; piece * size < lane.address + lane.bytes; ++piece)
      found.push_back(piece);
  }
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

void add_global(Totals& totals, std::span<const Event> lanes) {
  const std::size_t size = std::clamp<std::size_t>(std::bit_floor(lanes[0].bytes), 1, sector_bytes);
  totals.cost += pieces(lanes, sector_bytes).size();
  totals.ideal += (pieces(lanes, size).size() * size + sector_bytes - 1) / sector_bytes;
}

// A bank gives one word a turn, to any number of lanes, or to one for an atomic operation. Wide accesses go half or a
// quarter of a warp at a time.
void add_shared(Totals& totals, std::span<const Event> lanes) {
  const std::size_t together = banks * bank_bytes / std::clamp<std::size_t>(lanes[0].bytes, bank_bytes, 16);
  while (!lanes.empty()) {
    const auto end = std::find_if(lanes.begin(), lanes.end(),
                                  [&](const Event& each) { return each.lane / together != lanes[0].lane / together; });
    std::array<unsigned, banks> words{};
    const std::ptrdiff_t sharing = lanes[0].atomic ? 1 : end - lanes.begin();
    for (auto first = lanes.begin(); first != end; first += sharing) {
      for (const std::uintptr_t word : pieces({first, first + sharing}, bank_bytes)) ++words[word % banks];
    }
    totals.cost += *std::max_element(words.begin(), words.end());
    ++totals.ideal;
    lanes = {end, lanes.end()};
  }
}

void add_request(std::span<const Event> lanes) {
  const Event& first = lanes[0];
  Totals& totals = trace().totals[{first.what, first.code, first.caller}];
  ++totals.requests;
  for (const Event& lane : lanes) totals.bytes += lane.bytes;
  if (first.what == What::branch) {
    totals.cost +=
        std::any_of(lanes.begin(), lanes.end(), [&](const Event& lane) { return lane.address != first.address; }) ? 1
                                                                                                                  : 0;
  } else if (first.what == What::global_load || first.what == What::global_store) {
    add_global(totals, lanes);
  } else {
    add_shared(totals, lanes);
  }
}

void add_warp(std::span<std::vector<Event>> threads) {
  std::vector<Event> events;
  for (std::vector<Event>& own : threads) {
    std::stable_sort(own.begin(), own.end(),
                     [](const Event& left, const Event& right) { return left.instruction() < right.instruction(); });
    for (std::size_t at = 1; at < own.size(); ++at) {
      if (own[at].instruction() == own[at - 1].instruction()) own[at].visit = own[at - 1].visit + 1;
    }
    events.insert(events.end(), own.begin(), own.end());
    own.clear();
  }
  const auto earlier = [](const Event& left, const Event& right) {
    return left.instruction() != right.instruction() ? left.instruction() < right.instruction()
                                                     : left.visit < right.visit;
  };
  std::stable_sort(events.begin(), events.end(), earlier);
  for (auto first = events.begin(); first != events.end();) {
    const auto end = std::find_if(first, events.end(), [&](const Event& each) { return earlier(*first, each); });
    add_request({first, end});
    first = end;
  }
}

}  // namespace

void trace_access(const Region& region, std::uintptr_t address, std::size_t bytes, Use use, void* const* frame) {
  if (region.space == Space::constant) return;
  Event& event = trace().events[rank()].emplace_back(event_at(frame));
  const bool shared = region.space == Space::shared;
  const bool write = writes(use);
  event.atomic = use >= Use::atomic;
  event.what =
      shared ? (write ? What::shared_store : What::shared_load) : (write ? What::global_store : What::global_load);
  event.address = address;
  event.bytes = bytes;
}

void trace_launch(CodeAddress kernel, unsigned threads, std::size_t dynamic_shared_bytes) {
  trace().launches.emplace(kernel, threads, dynamic_shared_bytes);
}

void trace_end_of_block() {
  for (std::size_t first = 0; first < most_threads; first += warp_lanes)
    add_warp(std::span(trace().events).subspan(first, warp_lanes));
  trace().comparisons = {};
}

void write_trace() {
  std::ofstream file("trace.txt");
  for (const auto& [kernel, threads, bytes] : trace().launches)
    file << "launch " << kernel << ' ' << threads << ' ' << bytes << '\n';
  for (const auto& [site, totals] : trace().totals) {
    const auto [what, code, caller] = site;
    file << what_names.at(static_cast<std::size_t>(what)) << ' ' << code << ' ' << caller << ' ' << totals.requests
         << ' ' << totals.cost << ' ' << totals.ideal << ' ' << totals.bytes << '\n';
  }
}

void trace_comparison(void* const* frame) {
  if (in_traced_kernel()) trace().comparisons[rank()] = event_at(frame);
}

void trace_basic_block(CodeAddress start) {
  if (!in_traced_kernel() || trace().comparisons[rank()].code == 0) return;
  trace().events[rank()].emplace_back(std::exchange(trace().comparisons[rank()], {})).address = start;
}

}  // namespace emu
