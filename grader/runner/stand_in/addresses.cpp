#include "grader/runner/stand_in/addresses.h"

#include <sys/mman.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <map>
#include <mutex>

#include "grader/protocol/arena.h"

namespace warplab::stand_in {
namespace {

using Ranges = std::map<std::uintptr_t, std::size_t>;  // each one's bytes, by its start

std::mutex ranges_mutex;

Ranges& ranges_of(Memory memory) {
  static auto& both = *new std::array<Ranges, 2>;
  return both.at(static_cast<std::size_t>(memory));
}

bool holds(const Ranges& ranges, std::uintptr_t address) {
  auto range = ranges.upper_bound(address);
  return range != ranges.begin() && (--range, address - range->first < range->second);
}

}  // namespace

void note_memory(Memory memory, const void* start, std::size_t bytes) {
  const std::lock_guard lock(ranges_mutex);
  ranges_of(memory)[reinterpret_cast<std::uintptr_t>(start)] = bytes;
}

std::optional<std::size_t> forget_memory(Memory memory, const void* start) {
  const std::lock_guard lock(ranges_mutex);
  const auto range = ranges_of(memory).extract(reinterpret_cast<std::uintptr_t>(start));
  return range ? std::optional(range.mapped()) : std::nullopt;
}

bool is_known_device_memory(const void* pointer) {
  return holds(ranges_of(Memory::device), reinterpret_cast<std::uintptr_t>(pointer));
}

bool is_host_memory(const void* pointer) {
  const std::lock_guard lock(ranges_mutex);
  if (is_known_device_memory(pointer)) return false;
  const auto* const byte = static_cast<const char*>(pointer);
  const char* const page = byte - reinterpret_cast<std::uintptr_t>(pointer) % Layout::page;
  return msync(const_cast<char*>(page), Layout::page, MS_ASYNC) == 0;
}

bool points_to_pinned_memory(std::string_view bytes) {
  const std::lock_guard lock(ranges_mutex);
  const Ranges& pinned = ranges_of(Memory::pinned);
  std::uintptr_t word = 0;
  for (; !pinned.empty() && bytes.size() >= sizeof word; bytes.remove_prefix(1)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    if (holds(pinned, word)) return true;
  }
  return false;
}

}  // namespace warplab::stand_in
