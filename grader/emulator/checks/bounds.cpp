#include "grader/emulator/checks/bounds.h"

#include <sys/mman.h>

#include <cstring>

#include "grader/emulator/checks/findings.h"
#include "grader/emulator/checks/races.h"
#include "grader/emulator/checks/streams.h"

extern void* const host_stack_end asm("__libc_stack_end");

namespace warplab::emulator {
namespace {

// The bytes that an address may lie in.
struct Target {
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  std::uint32_t misalignment = 0;  // of its start
};

std::string bytes_text(std::uint64_t bytes) { return std::to_string(bytes) + (bytes == 1 ? " byte" : " bytes"); }

std::string describe(const Attempt& attempt) {
  return (writes(attempt.use) ? "a write of " : "a read of ") + bytes_text(attempt.bytes);
}

const char* action_of(const Attempt& attempt) { return writes(attempt.use) ? "written" : "read"; }

std::uint64_t address_of(const Attempt& attempt, unsigned lane) {
  if (attempt.narrow)
    return static_cast<std::uint32_t>(static_cast<const std::uint32_t*>(attempt.addresses)[lane] + attempt.offset);
  return static_cast<const std::uint64_t*>(attempt.addresses)[lane] + attempt.offset;
}

std::string overrun(const std::string& what, std::int64_t offset, std::string_view name, std::uint64_t bytes) {
  return what + " at byte " + std::to_string(offset) + " lies outside " + std::string(name) + ", which has " +
         bytes_text(bytes);
}

bool is_mapped(std::uint64_t address) {
  unsigned char resident = 0;
  return mincore(reinterpret_cast<void*>(address / 4096 * 4096), 1, &resident) == 0;
}

// Its index lies past every buffer, whichever way the file maps threads to elements.
bool is_surplus_thread(const Warp& warp, unsigned lane) {
  const Grid& grid = warp.block->grid;
  const Settings& settings = grid.machine.settings;
  const auto along = [&](int axis) {
    return std::int64_t{warp.block->index[axis]} * grid.launch.block[axis] + thread_index(warp, lane)[axis];
  };
  const bool flat = grid.launch.block[1] == 1 && grid.launch.grid[1] == 1;
  return settings.most_elements > 0 &&
         (flat ? along(0) >= settings.most_elements : std::max(along(0), along(1)) >= settings.longest_side);
}

// The allocation holds no whole number of words, or has one byte for each thread of a large grid.
bool is_sized_in_elements(const Attempt& attempt, const Region& region) {
  if (!region.owns_data || region.variable || (attempt.bytes != 4 && attempt.bytes != 8)) return false;
  const Launch& launch = attempt.warp.block->grid.launch;
  const std::uint64_t blocks = launch.blocks();
  return region.bytes % 4 != 0 || (blocks >= 4 && (region.bytes - 1) / launch.block_threads() + 1 == blocks);
}

[[noreturn, gnu::noinline]] void fail_misaligned(const Attempt& attempt, unsigned lane, unsigned off_by, bool shared) {
  fail(attempt.instruction, attempt.warp, lane,
       {Kind::misaligned,
        {describe(attempt) + " needs an address that is a multiple of " + std::to_string(attempt.bytes) +
         ", and this one is off by " + std::to_string(off_by)},
        {shared ? "cast to a wider type only where the index keeps it aligned, and declare the array with alignas(16)."
                : "cast to a wider type only where the index and the row length keep it aligned."}},
       action_of(attempt));
}

// Partial points are given for what a GPU would compute, and it lets a small overrun pass.
bool tolerate(const Attempt& attempt, unsigned lane, Reached& reached) {
  alignas(32) static thread_local std::array<std::byte, 32> nowhere{};
  if (!attempt.warp.block->grid.machine.settings.lenient) return false;
  reached = {{}, nowhere.data(), 1U << lane, Space::local, nullptr, {}};
  return true;
}

// Takes the lanes that lie within the target, if the first does, and returns the span of their bytes.
[[gnu::noinline]] Span narrow_down(const Attempt& attempt, const Target& target, Reached& reached) {
  const unsigned first = std::countr_zero(reached.lanes);
  Span span;
  Lanes inside = 0;
  for_lanes(reached.lanes, [&](unsigned lane) {
    const std::uint64_t offset = address_of(attempt, lane) - target.address;
    if (offset >= target.bytes || attempt.bytes > target.bytes - offset || (inside == 0 && lane != first)) return;
    const unsigned off_by = (offset + target.misalignment) % attempt.bytes;
    if (off_by != 0) fail_misaligned(attempt, lane, off_by, reached.space == Space::shared);
    inside |= 1U << lane;
    reached.offsets[lane] = offset;
    span.add({reached.offsets[lane], reached.offsets[lane] + attempt.bytes});
  });
  for_lanes(~inside, [&](unsigned lane) { reached.offsets[lane] = reached.offsets[first]; });
  reached.lanes = inside;
  return span;
}

// Tests all lanes together. The span is empty if the first lies outside.
inline Span measure(const Attempt& attempt, const Target& target, Reached& reached) {
  std::uint32_t* __restrict const offsets = reached.offsets.data();
  const std::uint64_t shift = attempt.offset - target.address;
  const Lanes lanes = reached.lanes;
  std::uint64_t all_bits = 0;
  if (attempt.narrow) {
    const auto* __restrict const addresses = static_cast<const std::uint32_t*>(attempt.addresses);
    for (unsigned lane = 0; lane < warp_lanes; ++lane)
      offsets[lane] = addresses[lane] + static_cast<std::uint32_t>(shift);
    all_bits = target.address;
  } else {
    const auto* __restrict const addresses = static_cast<const std::uint64_t*>(attempt.addresses);
    for (unsigned lane = 0; lane < warp_lanes; ++lane) {
      offsets[lane] = addresses[lane] + shift;
      all_bits |= addresses[lane] + shift;
    }
    if (lanes != all_lanes && all_bits >> 32 != 0) {
      all_bits = 0;
      for_lanes(lanes, [&](unsigned lane) { all_bits |= addresses[lane] + shift; });
    }
  }
  if (lanes != all_lanes) {
    const std::uint32_t spare = offsets[std::countr_zero(lanes)];
    for (unsigned lane = 0; lane < warp_lanes; ++lane)
      offsets[lane] = (lanes & lane_bits[lane]) != 0 ? offsets[lane] : spare;
  }
  std::uint32_t lowest = UINT32_MAX;
  std::uint32_t highest = 0;
  std::uint32_t low_bits = 0;
  for (unsigned lane = 0; lane < warp_lanes; ++lane) {
    const std::uint32_t offset = offsets[lane];
    lowest = offset < lowest ? offset : lowest;
    highest = offset > highest ? offset : highest;
    low_bits |= offset + target.misalignment;
  }
  if (all_bits >> 32 != 0 || (low_bits & (attempt.bytes - 1)) != 0 ||
      std::uint64_t{highest} + attempt.bytes > target.bytes)
    return narrow_down(attempt, target, reached);
  return {lowest, highest + attempt.bytes};
}

[[gnu::noinline]] void report_unwritten(const Attempt& attempt, unsigned lane, const Reached& reached) {
  const std::uint32_t index = code_of(attempt.warp).index_of(attempt.instruction);
  if (!is_news(attempt.warp, Kind::uninitialized_read, index)) return;
  if (reached.region == nullptr && code_of(attempt.warp).is_deep_in_library(index)) return;
  const bool local = reached.space == Space::local;
  report(attempt.instruction, attempt.warp, lane,
         {.kind = Kind::uninitialized_read,
          .message = {local ? "this reads a local variable that has not been given a value"
                            : "this reads an element of " + std::string(reached.name) + " that nothing has written"},
          .hint = {local ? "a variable starts as garbage: give it a value where you declare it."
                   : reached.space == Space::shared
                       ? "shared memory starts as garbage, not as zeros. Is it never cleared, do edge threads return "
                         "early, or is part of a tile's border left out?"
                       : "cudaMalloc does not clear memory."},
          .warning = 1},
         "read");
}

// `start` is the offset of the first byte that `written` knows.
[[gnu::noinline]] void check_written(const Attempt& attempt, const Reached& reached, Written& written,
                                     std::uint32_t start) {
  if (attempt.use < Use::write || attempt.use >= Use::atomic) {
    for_lanes(reached.lanes, [&](unsigned lane) {
      // One byte is enough: of a vector, the compiler may well load elements that are not needed.
      if (!written.lacks(reached.offsets[lane] - start, attempt.bytes)) return;
      std::memset(reached.base + reached.offsets[lane], garbage_byte, attempt.bytes);
      if (attempt.needs_value) report_unwritten(attempt, lane, reached);
    });
  }
  if (!writes(attempt.use)) return;
  for_lanes(reached.lanes, [&](unsigned lane) { written.add_aligned(reached.offsets[lane] - start, attempt.bytes); });
}

[[gnu::noinline]] void tell_listeners(const Attempt& attempt, const Reached& reached,
                                      const PerLane<std::uint32_t>& offsets, std::uint32_t start) {
  const MemoryRequest request{attempt.instruction, attempt.warp, reached.lanes,  reached.space, attempt.use,
                              attempt.bytes,       offsets,      reached.region, reached.name,  start};
  for (Listener* const listener : attempt.warp.block->grid.listeners) listener->on_request(request);
}

[[gnu::noinline]] void leave_global(const Attempt& attempt, unsigned lane, Reached& reached) {
  const Machine& machine = attempt.warp.block->grid.machine;
  const std::uint64_t address = address_of(attempt, lane);
  const Region* const near = machine.memory.nearest(address);
  if (near != nullptr && !near->freed && address + 4096 - near->address < near->bytes + 8192 &&
      tolerate(attempt, lane, reached))
    return;
  Fault fault = outside_fault(machine, address, describe(attempt));
  const auto holds_lab_data = [&] {
    return near->output || near->untouched_input ||
           near->bytes == static_cast<std::uint64_t>(machine.settings.most_elements) * attempt.bytes;
  };
  if (fault.kind == Kind::out_of_bounds && near != nullptr && !near->freed && address >= near->address) {
    if (holds_lab_data() && is_surplus_thread(attempt.warp, lane)) {
      fault.hint = {"does each thread check that its element exists?"};
    } else if (is_sized_in_elements(attempt, *near)) {
      fault.hint = {"was its size given in elements? cudaMalloc counts bytes."};
    }
  }
  fail(attempt.instruction, attempt.warp, lane, fault, action_of(attempt));
}

[[gnu::noinline]] void check_write_target(const Attempt& attempt, const Reached& reached, Region& region, Span span) {
  Grid& grid = attempt.warp.block->grid;
  const unsigned first = std::countr_zero(reached.lanes);
  if (region.is == Region::Is::constant) {
    fail(attempt.instruction, attempt.warp, first,
         {Kind::out_of_bounds, {"a kernel wrote to the constant " + region.name}}, "written");
  }
  for_lanes(region.pitch != 0 && !grid.machine.settings.lenient ? reached.lanes : 0, [&](unsigned lane) {
    const auto pitch = static_cast<std::uint32_t>(region.pitch);
    if (reached.offsets[lane] % pitch + attempt.bytes <= region.row_bytes) return;
    fail(attempt.instruction, attempt.warp, lane,
         {Kind::out_of_bounds,
          {"the padding after row " + std::to_string(reached.offsets[lane] / pitch) + " of " + region.name +
           " was written; only the row's first " + std::to_string(region.row_bytes) + " bytes may be"},
          {"check the bounds of the last threads."}},
         "written");
  });
  // It is an error only if the judge finds the input changed.
  if (region.untouched_input && is_news(attempt.warp, Kind::input_modified, 0)) {
    report(attempt.instruction, attempt.warp, first,
           {.kind = Kind::input_modified, .message = {"this writes to the input " + region.name}, .warning = 1},
           "written");
  }
  if (!region.output) return;
  grid.output.block_bytes += std::popcount(reached.lanes) * attempt.bytes;
  grid.output.wrote_last = grid.output.wrote_last || span.end == region.bytes - (region.pitch - region.row_bytes);
}

[[gnu::noinline]] void fill_reached(const Attempt& attempt, const Reached& reached, const Region& region, Span span) {
  if (span.end - span.first <= warp_lanes * attempt.bytes) return region.fill_on_use(span.first, span.end - span.first);
  for_lanes(reached.lanes, [&](unsigned lane) { region.fill_on_use(reached.offsets[lane], attempt.bytes); });
}

inline void locate_global(const Attempt& attempt, std::uint64_t first, Reached& reached) {
  Grid& grid = attempt.warp.block->grid;
  const unsigned lane = std::countr_zero(reached.lanes);
  Region*& region = grid.regions[grid.code.index_of(attempt.instruction)];
  if (region == nullptr || first - region->address >= region->bytes) region = open_region(grid, first);
  if (region == nullptr) return leave_global(attempt, lane, reached);
  reached.space = region->is == Region::Is::constant ? Space::constant : Space::global;
  const Span span =
      measure(attempt, {region->address, region->bytes, static_cast<std::uint32_t>(region->address)}, reached);
  if (span.empty()) return leave_global(attempt, lane, reached);
  if (region->fill_on_use) fill_reached(attempt, reached, *region, span);
  reached.base = region->data;
  reached.region = region;
  reached.name = region->name;
  if (writes(attempt.use)) check_write_target(attempt, reached, *region, span);
  if (region->output && attempt.use != Use::write) grid.output.accumulated = true;
  if (grid.alone && attempt.checked) {
    if (!region->written.complete()) check_written(attempt, reached, region->written, 0);
    (writes(attempt.use) ? region->shadow.launch_written : region->shadow.launch_read).add(span);
    if (!grid.contests.empty()) check_against_copies(attempt, reached, span);
    if (reached.space == Space::global) check_races(attempt, reached, span, region->shadow, grid.horizon);
  }
  if (!grid.listeners.empty() && attempt.counted) tell_listeners(attempt, reached, reached.offsets, 0);
}

[[gnu::noinline]] void leave_shared(const Attempt& attempt, unsigned lane, std::size_t number, const Target& target,
                                    Reached& reached) {
  const std::vector<SharedVariable>& variables = code_of(attempt.warp).shared;
  Fault fault{Kind::out_of_bounds,
              {describe(attempt) + " lies far from every shared variable"},
              {"has an index overflowed, or gone negative?"}};
  if (number < variables.size()) {
    if (tolerate(attempt, lane, reached)) return;
    const auto offset = static_cast<std::int64_t>(address_of(attempt, lane) - target.address);
    fault = {Kind::out_of_bounds,
             {overrun(describe(attempt), offset, variables[number].name, target.bytes)},
             {number + 1 == variables.size() ? "its size is the launch's third argument, in bytes." : ""}};
  }
  fail(attempt.instruction, attempt.warp, lane, fault, action_of(attempt));
}

inline void locate_shared(const Attempt& attempt, std::uint64_t first, std::uint64_t window, Reached& reached) {
  Block& block = *attempt.warp.block;
  const std::vector<SharedVariable>& variables = block.grid.code.shared;
  const unsigned lane = std::countr_zero(reached.lanes);
  const std::size_t number = ((first - window + (1 << 23)) >> 24) - 1;
  if (number >= variables.size()) return leave_shared(attempt, lane, number, {}, reached);
  const SharedVariable& variable = variables[number];
  const std::uint64_t bytes = number + 1 == variables.size() ? block.grid.launch.dynamic_shared_bytes : variable.bytes;
  const Target target{window + ((number + 1) << 24) + variable.offset, bytes, variable.offset};
  reached.space = Space::shared;
  Span span = measure(attempt, target, reached);
  if (span.empty()) return leave_shared(attempt, lane, number, target, reached);
  for (std::uint32_t& offset : reached.offsets) offset += variable.offset;
  span = {span.first + variable.offset, span.end + variable.offset};
  reached.base = block.shared.data();
  reached.region = nullptr;
  reached.name = variable.name;
  if (!block.written[number].complete() && attempt.checked)
    check_written(attempt, reached, block.written[number], variable.offset / 64 * 64);
  if (!writes(attempt.use) || attempt.use >= Use::atomic) block.grid.shared_memory_read = true;
  if (attempt.checked) check_races(attempt, reached, span, block.shadow, block.barrier_passed);
  if (!block.grid.listeners.empty() && attempt.counted)
    tell_listeners(attempt, reached, reached.offsets, variable.offset);
}

[[gnu::noinline]] void locate_local(const Attempt& attempt, std::uint64_t window, Reached& reached) {
  Warp& warp = attempt.warp;
  const Code& code = code_of(warp);
  const unsigned first = std::countr_zero(reached.lanes);
  const Lanes asked = std::exchange(reached.lanes, 0);
  reached.base = warp.local.data();
  reached.space = Space::local;
  reached.region = nullptr;
  reached.name = "its local memory";
  PerLane<std::uint32_t> own{};
  for_lanes(asked, [&](unsigned lane) {
    const std::uint64_t offset = address_of(attempt, lane) - window;
    const std::uint64_t end = warp.values<std::uint64_t>(code.frame_end)[lane];
    if (offset >= end || attempt.bytes > end - offset || (reached.lanes == 0 && lane != first)) return;
    if (offset % attempt.bytes != 0 && attempt.space != Space::parameter)
      fail_misaligned(attempt, lane, offset % attempt.bytes, false);
    reached.lanes |= 1U << lane;
    own[lane] = offset;
    reached.offsets[lane] = lane * code.local_bytes + offset;
    std::uint8_t* const written = &warp.written[reached.offsets[lane]];
    if (writes(attempt.use)) std::memset(written, 1, attempt.bytes);
    if (attempt.space == Space::parameter || std::count(written, written + attempt.bytes, 1) != 0) return;
    std::memset(reached.base + reached.offsets[lane], garbage_byte, attempt.bytes);
    if (attempt.checked && !attempt.only_copies) report_unwritten(attempt, lane, reached);
  });
  if (reached.lanes == 0) {
    if (tolerate(attempt, first, reached)) return;
    fail(attempt.instruction, warp, first,
         {Kind::out_of_bounds, {describe(attempt) + " lies outside the thread's local arrays"}}, action_of(attempt));
  }
  for_lanes(~reached.lanes, [&](unsigned lane) { reached.offsets[lane] = reached.offsets[first]; });
  if (!warp.block->grid.listeners.empty() && attempt.counted && attempt.space != Space::parameter)
    tell_listeners(attempt, reached, own, 0);
}

bool is_within(std::uint64_t address, std::uint64_t window) { return address - window + (1ULL << 31) < 1ULL << 33; }

inline void locate_anywhere(const Attempt& attempt, Reached& reached) {
  const std::uint64_t first = address_of(attempt, std::countr_zero(reached.lanes));
  const bool generic = attempt.space == Space::generic;
  if (attempt.space == Space::shared || (generic && is_within(first, shared_window)))
    return locate_shared(attempt, first, generic ? shared_window : 0, reached);
  if (attempt.space == Space::local || attempt.space == Space::parameter) return locate_local(attempt, 0, reached);
  if (generic && is_within(first, local_window)) return locate_local(attempt, local_window, reached);
  locate_global(attempt, first, reached);
}

#if defined(__x86_64__)
[[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten]] void locate_with_avx2(const Attempt& attempt, Reached& reached) {
  locate_anywhere(attempt, reached);
}
#endif

}  // namespace

void locate(const Attempt& attempt, Lanes lanes, Reached& reached) {
  reached.lanes = lanes;
#if defined(__x86_64__)
  if (has_avx2()) return locate_with_avx2(attempt, reached);
#endif
  locate_anywhere(attempt, reached);
}

Space space_at(std::uint64_t address) {
  return is_within(address, shared_window)  ? Space::shared
         : is_within(address, local_window) ? Space::local
                                            : Space::global;
}

Places reach(const Instruction& instruction, Warp& warp, Lanes lanes, Space space, const Addresses& addresses,
             unsigned bytes, Use use) {
  const Attempt attempt{instruction, warp, addresses.data(), false, 0, space, use, bytes};
  Places places{};
  for (Reached reached; lanes != 0; lanes &= ~reached.lanes) {
    locate(attempt, lanes, reached);
    for_lanes(reached.lanes, [&](unsigned lane) { places[lane] = reached.base + reached.offsets[lane]; });
    for_lanes(std::exchange(warp.block->grid.rewriting, 0),
              [&](unsigned lane) { settle_rewrite(attempt, reached, lane, false); });
  }
  if (writes(use)) ++warp.block->grid.changes;
  return places;
}

std::uint64_t shared_address(const Warp& warp, std::uint32_t offset) {
  const std::vector<SharedVariable>& variables = code_of(warp).shared;
  std::size_t number = variables.size();
  while (number > 1 && variables[number - 1].offset > offset) --number;
  return number << 24 | offset;
}

const std::byte* peek(Warp& warp, unsigned lane, Space space, std::uint64_t address, std::size_t bytes) {
  const auto within = [&](const std::byte* data, std::uint64_t size, std::uint64_t offset) {
    return offset <= size && bytes <= size - offset ? data + offset : nullptr;
  };
  const bool generic = space == Space::generic;
  if (space == Space::shared || (generic && is_within(address, shared_window)))
    return within(warp.block->shared.data(), warp.block->shared.size(), address % (1 << 24));
  const std::uint32_t local_bytes = code_of(warp).local_bytes;
  if (space == Space::local || (generic && is_within(address, local_window)))
    return within(warp.local.data() + lane * local_bytes, local_bytes, address - (generic ? local_window : 0));
  const Region* const region = warp.block->grid.machine.memory.find(address);
  if (region == nullptr || region->freed || !region->holds(address, bytes)) return nullptr;
  if (region->fill_on_use) region->fill_on_use(address - region->address, bytes);
  return region->data + (address - region->address);
}

Fault outside_fault(const Machine& machine, std::uint64_t address, const std::string& what) {
  constexpr std::uint64_t usual_stack_bytes = 8 << 20;
  const Region* const near = machine.memory.nearest(address);
  if (near != nullptr && near->freed && near->holds(address, 1))
    return {Kind::out_of_bounds, {what + " goes to memory that was freed"}};
  const bool hosts = !Memory::is_device_address(address) && is_mapped(address);
  if (near != nullptr && !near->freed && (!hosts || address - near->address < near->bytes + 256))
    return {Kind::out_of_bounds,
            {overrun(what, static_cast<std::int64_t>(address - near->address), near->name, near->bytes)}};
  if (address < 1 << 20) return {Kind::out_of_bounds, {what + " goes through a null pointer"}};
  if (!hosts)
    return {
        Kind::out_of_bounds, {what + " lies far from every buffer"}, {"has an index overflowed, or gone negative?"}};
  const bool on_stack = reinterpret_cast<std::uint64_t>(host_stack_end) - address < usual_stack_bytes;
  return {
      Kind::host_pointer,
      {"a kernel used a host pointer"},
      {on_stack
           ? "it leads to a local variable of the host's: give the kernel that by value, not by reference or pointer."
           : "copy the data to the device, and pass that pointer."}};
}

}  // namespace warplab::emulator
