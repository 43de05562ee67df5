#include "grader/emulator/memory.h"

#include <sys/mman.h>

#include <cstring>

#include "grader/emulator/machine.h"

namespace warplab::emulator {
namespace {

constexpr std::uint64_t first_address = 0x1000'0000'0000;
constexpr std::uint64_t address_range = 0x4000'0000'0000;
// Not a power of two, so that an index which has overflowed misses the other regions.
constexpr std::uint64_t gap = 0x4765'0000;
constexpr std::uint64_t largest_region = 0xffff'0000;  // offsets have 32 bits
constexpr std::uint64_t near_host_bytes = 4096;

// The last page is left unmapped, for host code that runs past the end.
std::uint64_t mapped_bytes(std::uint64_t bytes) { return (bytes + 4095) / 4096 * 4096 + 4096; }

}  // namespace

Memory::~Memory() {
  for_each([](const Region& region) {
    if (region.owns_data) munmap(region.data, mapped_bytes(region.bytes));
  });
}

Region* Memory::allocate(std::uint64_t bytes, Region::Is is, std::string name) {
  if (bytes > largest_region) return nullptr;
  void* const data = mmap(nullptr, mapped_bytes(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) return nullptr;
  Region& region = adopt(static_cast<std::byte*>(data), bytes, is, std::move(name));
  mprotect(region.data + mapped_bytes(bytes) - 4096, 4096, PROT_NONE);
  if (!region.on_host()) madvise(data, mapped_bytes(bytes), MADV_HUGEPAGE);  // page faults would take half of the time
  region.owns_data = true;
  if (region.on_host()) return &region;  // what the host writes there is not seen
  std::memset(data, garbage_byte, std::min(bytes, garbage_bytes));
  region.written = Written(bytes);
  return &region;
}

Region& Memory::adopt(std::byte* data, std::uint64_t bytes, Region::Is is, std::string name) {
  Region region{is, std::move(name), reinterpret_cast<std::uint64_t>(data), bytes, data};
  const std::uint64_t room = (bytes / gap + 2) * gap;
  for (bool taken = !region.on_host(); taken;) {
    if (used_ + room > address_range) used_ = 0;
    region.address = first_address + used_;
    used_ += room - gap;
    taken = std::any_of(by_address_.lower_bound(region.address - std::min(region.address, largest_region)),
                        by_address_.lower_bound(region.address + bytes + 1), [&](const auto& entry) {
                          return !entry.second->freed && entry.first + entry.second->bytes >= region.address;
                        });
  }
  return add(std::move(region));
}

Region& Memory::add(Region region) {
  const std::uint64_t end = region.address + std::max<std::uint64_t>(region.bytes, 1);
  auto old = by_address_.lower_bound(region.address);
  if (old != by_address_.begin() && std::prev(old)->first + std::prev(old)->second->bytes > region.address) --old;
  for (; old != by_address_.end() && old->first < end; old = by_address_.erase(old))
    replaced_.push_back(std::move(old->second));
  std::unique_ptr<Region>& place = by_address_[region.address];
  place = std::make_unique<Region>(std::move(region));
  return *place;
}

void Memory::free(Region& region) {
  if (std::exchange(region.owns_data, false)) munmap(region.data, mapped_bytes(region.bytes));
  region.freed = true;
  region.data = nullptr;
  region.fill_on_use = nullptr;
  region.shadow = {};
  region.written = {};
  // The host may use these addresses again, for memory of any kind.
  const auto entry = by_address_.find(region.address);
  if (!region.on_host() || entry == by_address_.end() || entry->second.get() != &region) return;
  replaced_.push_back(std::move(entry->second));
  by_address_.erase(entry);
}

Region* Memory::find(std::uint64_t address) const {
  const auto after = by_address_.upper_bound(address);
  if (after == by_address_.begin()) return nullptr;
  Region* const region = std::prev(after)->second.get();
  return address - region->address < region->bytes ? region : nullptr;
}

Region* Memory::nearest(std::uint64_t address) const {
  const std::uint64_t reach = is_device_address(address) ? gap / 2 : near_host_bytes;
  const auto after = by_address_.upper_bound(address);
  if (after != by_address_.begin()) {
    Region* const before = std::prev(after)->second.get();
    if (address - before->address < before->bytes + reach) return before;
  }
  return after != by_address_.end() && after->first - address < reach ? after->second.get() : nullptr;
}

bool Memory::is_device_address(std::uint64_t address) {
  return address >= shared_window && address < first_address + address_range;
}

}  // namespace warplab::emulator
