#include "grader/runner/emulated/regions.h"

#include <sys/mman.h>

#include <map>

#include "grader/emulator/include/emu/runtime_types.h"
#include "grader/model/verdict.h"

namespace emu {
namespace {

constexpr std::size_t page_bytes = 4096;
constexpr std::size_t gap = std::size_t{4} << 20;
constexpr std::size_t variable_gap = EMU_DEVICE_MARK / 2;
constexpr std::size_t heap_bytes = std::size_t{256} << 30;  // of addresses only
// No 32-bit index, however wrong, leads out of the heap.
constexpr std::size_t heap_margin = std::size_t{32} << 30;

std::uintptr_t heap = 0;
std::size_t heap_used = heap_margin;
std::size_t live_bytes = 0;

// A function, because a student's static constructor may allocate.
std::map<std::uintptr_t, Region>& regions() {
  static std::map<std::uintptr_t, Region> all;
  return all;
}

std::size_t whole_pages(std::size_t bytes) { return (bytes + page_bytes - 1) / page_bytes * page_bytes; }

std::size_t distance(const Region& region, std::uintptr_t address) {
  return address < region.start ? region.start - address : address - std::min(address, region.start + region.bytes);
}

}  // namespace

unsigned regions_version = 1;

Region& add_region(Region region) {
  ++regions_version;
  const std::uintptr_t start = region.start;
  return regions().insert_or_assign(start, std::move(region)).first->second;
}

void remove_region(Region& region) {
  ++regions_version;
  regions().erase(std::uintptr_t{region.start});
}

Region* region_at(std::uintptr_t address) {
  auto after = regions().upper_bound(address);
  return after != regions().begin() && (--after)->second.holds(address) ? &after->second : nullptr;
}

const Region* region_near(std::uintptr_t address) {
  const Region* nearest = nullptr;
  for (const auto& [start, region] : regions()) {
    if (region.space == Space::host_variable || region.space == Space::unchecked || region.space == Space::freed)
      continue;
    const std::size_t reach = region.variable ? variable_gap : region.space == Space::registered ? page_bytes : gap / 2;
    if (distance(region, address) > reach) continue;
    if (nearest == nullptr || distance(region, address) < distance(*nearest, address)) nearest = &region;
  }
  return nearest;
}

Region* allocate_region(std::size_t bytes, Space space, std::string name) {
  if (heap == 0) {
    void* const reserved = mmap(nullptr, heap_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (reserved == MAP_FAILED) throw warplab::GraderError("the emulator cannot reserve addresses; is ulimit -v set?");
    heap = reinterpret_cast<std::uintptr_t>(reserved);
  }
  if (bytes > free_device_bytes() || heap_used + bytes > heap_bytes - heap_margin) return nullptr;
  Region region{heap + heap_used, bytes, space, std::move(name)};
  if (mprotect(region.data(), whole_pages(bytes), PROT_READ | PROT_WRITE) != 0) return nullptr;
  heap_used += whole_pages(bytes) + gap;
  live_bytes += bytes;
  return &add_region(std::move(region));
}

void free_region(Region& region) {
  madvise(region.data(), whole_pages(region.bytes), MADV_DONTNEED);
  mprotect(region.data(), whole_pages(region.bytes), PROT_NONE);
  live_bytes -= region.bytes;
  add_region({region.start, region.bytes, Space::freed, region.name});
}

std::size_t free_device_bytes() { return cudaDeviceProp().totalGlobalMem - live_bytes; }

bool in_device_heap(std::uintptr_t address) { return heap != 0 && address - heap < heap_bytes; }

}  // namespace emu
