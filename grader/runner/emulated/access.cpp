#include "grader/runner/emulated/access.h"

#include <sys/mman.h>

#include "grader/runner/emulated/builtins.h"
#include "grader/runner/emulated/coverage.h"
#include "grader/runner/emulated/faults.h"
#include "grader/runner/emulated/races.h"
#include "grader/runner/emulated/scheduler.h"
#include "grader/runner/emulated/stacks.h"
#include "grader/runner/emulated/symbols.h"
#include "grader/runner/emulated/trace.h"
#include "grader/runner/report.h"

// The linker puts code and constants between these two.
extern const char program_start[] asm("__executable_start");
extern const char writable_start[] asm("__data_start");
extern void* const host_stack_end asm("__libc_stack_end");

namespace emu {
namespace {

constexpr std::size_t page = 4096;

// What was learnt the last time that this code made an access.
struct Memo {
  CodeAddress address = 0;
  unsigned version = 0;
  Region* region = nullptr;
  bool copying = false;
};

std::array<Memo, 4096> memos;

std::string describe(Use use, std::size_t bytes) {
  return std::string(writes(use) ? "a write of " : "a read of ") + std::to_string(bytes) +
         (bytes == 1 ? " byte" : " bytes");
}

bool is_mapped(std::uintptr_t address) {
  unsigned char resident = 0;
  return mincore(reinterpret_cast<void*>(address / page * page), 1, &resident) == 0;
}

void check_host_access(std::uintptr_t address, std::size_t bytes, Use use) {
  const Region* const region = region_at(address);
  if (region == nullptr ? !in_device_heap(address)
                        : region->space == Space::host_variable || region->space == Space::unchecked)
    return;
  if (region == nullptr || region->space == Space::freed || (region->on_host() && !region->holds(address, bytes))) {
    const Region* const near = region_near(address);
    if (near == nullptr || near->on_host()) fail_outside(address, describe(use, bytes), "");
  }
  if (region != nullptr && (region->on_host() || (region->variable && !writes(use) && is_literal(address)))) return;
  if (region != nullptr && region->variable) {
    fail(Kind::host_pointer, "host code used the device variable " + region->name,
         "use cudaMemcpyToSymbol or cudaMemcpyFromSymbol.");
  }
  fail(Kind::host_pointer, "host code used a device pointer", "only a kernel or cudaMemcpy can follow it.");
}

// Its index lies past every buffer, whichever way the file maps threads to elements.
bool is_surplus_thread() {
  if (execution.thread == nullptr) return false;
  const std::int64_t x = std::int64_t{blockIdx.x} * blockDim.x + execution.thread->index.x;
  const std::int64_t y = std::int64_t{blockIdx.y} * blockDim.y + execution.thread->index.y;
  const bool flat = blockDim.y == 1 && gridDim.y == 1;
  return flat ? x >= execution.most_elements : std::max(x, y) >= execution.longest_side;
}

bool is_on_host_stack(std::uintptr_t address) {
  constexpr std::uintptr_t usual_stack_bytes = 8 << 20;
  return reinterpret_cast<std::uintptr_t>(host_stack_end) - address < usual_stack_bytes;
}

// Each variable and allocation has a gap round it, in which an overrun can land.
bool make_overrun_harmless(std::uintptr_t address, std::size_t bytes) {
  if (region_near(address) == nullptr) return false;
  if (!in_device_heap(address)) return is_mapped(address);
  return mprotect(reinterpret_cast<void*>(address / page * page), address % page + bytes, PROT_READ | PROT_WRITE) == 0;
}

// Null when the access needs no more checks.
[[gnu::noinline]] Region* look_up(std::uintptr_t address, std::size_t bytes, Use use) {
  Region* const region = region_at(address);
  const std::string action = writes(use) ? "written" : "read";
  if (region != nullptr && region->space == Space::unchecked) return nullptr;
  if (region != nullptr && region->holds(address, bytes) && region->space != Space::freed &&
      region->space != Space::host_variable) {
    return region;
  }
  if (is_builtin_variable(address)) return nullptr;
  if (region == nullptr && !writes(use) && is_literal(address) && region_near(address) == nullptr) return nullptr;
  if (execution.lenient && make_overrun_harmless(address, bytes)) return nullptr;
  fail_outside(address, describe(use, bytes), action);
}

void check_write_target(Region& region, std::size_t offset, std::size_t bytes) {
  if (region.space == Space::constant)
    fail(Kind::out_of_bounds, "a kernel wrote to the constant " + region.name, "", "written");
  if (region.pitch != 0 && !execution.lenient && offset % region.pitch + bytes > region.row_bytes) {
    fail(Kind::out_of_bounds,
         "the padding after row " + std::to_string(offset / region.pitch) + " of " + region.name +
             " was written; only the row's first " + std::to_string(region.row_bytes) + " bytes may be",
         "check the bounds of the last threads.", "written");
  }
  if (std::exchange(region.untouched_input, false)) {
    // It is an error only if the judge finds the input changed.
    Fault fault{Kind::input_modified, {"this writes to the input " + region.name}, {}, this_site("written")};
    fault.warning = 1;
    hold(fault);
  }
  if (region.output) coverage.add_write(region, offset, bytes);
  if (trap.at == warplab::Trap::At::write && region.output && trap.offset - offset < bytes)
    warplab::stop_for_debugger();
}

void record(Region& region, std::size_t offset, std::size_t bytes, const Access& access, bool write) {
  while (bytes > 0) {
    const std::size_t part = std::min(bytes, Shadow::page_bytes - offset % Shadow::page_bytes);
    (write ? record_write : record_read)(region, offset, part, access);
    offset += part;
    bytes -= part;
  }
}

}  // namespace

bool is_literal(std::uintptr_t address) {
  return address >= reinterpret_cast<std::uintptr_t>(program_start) &&
         address < reinterpret_cast<std::uintptr_t>(writable_start);
}

void check_access(std::uintptr_t address, std::size_t bytes, Use use, void* const* frame) {
  if (bytes == 0) return;
  if (execution.thread == nullptr) return check_host_access(address, bytes, use);
  spend(checked_access_cost);
  auto code = static_cast<CodeAddress>(reinterpret_cast<std::uintptr_t>(frame[1]) - 1);
  Memo& memo = memos[code % memos.size()];
  if (memo.address != code) memo = {code, 0, nullptr, is_copying(code)};
  if (memo.version != regions_version || !memo.region->holds(address, bytes)) {
    Region* const found = look_up(address, bytes, use);
    if (found == nullptr) return;
    memo.region = found;
    memo.version = regions_version;
  }
  Region& region = *memo.region;
  void* const* const site = memo.copying ? static_cast<void* const*>(frame[0]) : frame;
  if (tracing) trace_access(region, address, bytes, use, site);
  if (memo.copying) code = reinterpret_cast<std::uintptr_t>(site[1]) - 1;

  // Volatile is how a thread waits on a flag in global memory. In shared memory it hides a missing barrier.
  const bool atomic = use >= Use::atomic || (use > Use::write && region.space != Space::shared);
  if (use > Use::write) synchronise_through_memory(atomic);
  if (writes(use)) {
    settle_write();
    check_write_target(region, address - region.start, bytes);
  } else if (region.untouched_input || region.space == Space::constant) {
    return;
  }
  if (region.space == Space::shared && use != Use::write) execution.shared_read = true;
  const Manner manner = use == Use::compare_and_swap ? Manner::compare_and_swap
                        : atomic                     ? Manner::atomic
                                                     : Manner::plain;
  record(region, address - region.start, bytes, Access{execution.thread->id, execution.now, code, manner}, writes(use));
}

void fail_outside(std::uintptr_t address, const std::string& what, const std::string& action) {
  const Region* const inside = region_at(address);
  if (inside != nullptr && inside->space == Space::freed)
    fail(Kind::out_of_bounds, what + " goes to memory that was freed", "", action);
  if (inside != nullptr && inside->space == Space::host_variable) {
    fail(Kind::host_pointer, "a kernel used the host variable " + inside->name,
         "copy it to the device, and pass that pointer.", action);
  }
  if (const Region* const near = region_near(address)) {
    const auto offset = static_cast<std::ptrdiff_t>(address - near->start);
    const bool dynamic = near == &dynamic_shared_region();
    fail(Kind::out_of_bounds,
         what + " at byte " + std::to_string(offset) + " lies outside " + near->name + ", which has " +
             std::to_string(near->bytes) + " bytes",
         dynamic ? "its size is the launch's third argument, in bytes."
         : near->space == Space::global && offset > 0 && is_surplus_thread()
             ? "does each thread check that its element exists?"
             : "",
         action);
  }
  if (address < page) fail(Kind::out_of_bounds, what + " goes through a null pointer", "", action);
  if (!in_device_heap(address) && is_mapped(address) && !is_thread_stack(address)) {
    fail(Kind::host_pointer, "a kernel used a host pointer",
         is_on_host_stack(address)
             ? "it leads to a local variable of the host's: give the kernel that by value, not by reference or pointer."
             : "copy the data to the device, and pass that pointer.",
         action);
  }
  fail(Kind::out_of_bounds, what + " lies far from every buffer", "has an index overflowed, or gone negative?", action);
}

}  // namespace emu
