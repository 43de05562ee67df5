// Every piece of memory that the emulator knows, with its exact bounds.
#pragma once
#include <cstddef>
#include <cstdint>
#include <string>

#include "grader/runner/emulated/shadow.h"

namespace emu {

enum class Space { global, managed, pinned, registered, constant, shared, host_variable, unchecked, freed };

struct Region {
  std::uintptr_t start = 0;
  std::size_t bytes = 0;
  Space space = Space::global;
  std::string name;
  bool allocated = false;        // by cudaMalloc or its like
  bool variable = false;         // declared in the student's file
  bool address_taken = false;    // by cudaGetSymbolAddress
  bool initialized = true;       // false while only kernels have written it
  bool untouched_input = false;  // a lab's input that nothing has written, so that reads need no record
  bool output = false;
  std::size_t row_bytes = 0;  // of a lab's output with padding between its rows
  std::size_t pitch = 0;
  Shadow shadow{};

  bool holds(std::uintptr_t address, std::size_t count = 1) const {
    return address - start < bytes && count <= bytes - (address - start);
  }
  char* data() const { return reinterpret_cast<char*>(start); }
  bool on_host() const { return space == Space::managed || space == Space::pinned || space == Space::registered; }
};

// What new memory and shared memory hold: NaN as a float, and -1 as an integer.
inline constexpr int garbage_byte = 0xff;

// Goes up whenever a region is added or removed.
extern unsigned regions_version;

Region& add_region(Region region);
void remove_region(Region& region);
Region* region_at(std::uintptr_t address);
// The closest device region that an access here may have been meant for.
const Region* region_near(std::uintptr_t address);

// With a wide gap on each side. Null when the device's memory is used up.
Region* allocate_region(std::size_t bytes, Space space, std::string name);
// The region stays, as `freed`, and its addresses are not used again.
void free_region(Region& region);
std::size_t free_device_bytes();

// Whether the address lies where allocations are made, in one of them or between them.
bool in_device_heap(std::uintptr_t address);

}  // namespace emu
