// What the program has allocated.
#pragma once
#include <optional>

#include "grader/runner/emulated/runtime.h"

namespace warplab::emulated {

// Each kind has one function that frees it.
enum class Allocated { device, managed, pinned, array };

struct Allocation {
  Region* region;
  Allocated as;
  unsigned flags;
  Site site;
};

// Both throw Refused. No bytes give a null pointer, and a null pointer may be freed.
void* allocate(std::uint64_t bytes, Allocated as, unsigned flags = 0);
void free_allocation(std::uint64_t address, Allocated as);
void free_all_allocations();

// Null unless one starts there.
const Allocation* allocation_at(std::uint64_t address);
// As in "cudaFree".
std::string freeing_function(Allocated as);

// Null for the host's ordinary memory. Device memory that has been freed is still found.
Region* region_at(std::uint64_t address);
// Whether there has been any memory that both the host and kernels can use.
bool host_shares_memory();
void note_host_shares_memory();

// The first allocation that has not been freed.
std::optional<Fault> leak();

}  // namespace warplab::emulated
