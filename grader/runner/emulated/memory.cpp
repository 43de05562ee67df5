// The runtime's allocations and copies.
#include "grader/runner/emulated/memory.h"

#include <cstring>
#include <map>

#include "grader/runner/emulated/access.h"
#include "grader/runner/emulated/coverage.h"
#include "grader/runner/emulated/errors.h"
#include "grader/runner/emulated/faults.h"

namespace emu {
namespace {

constexpr std::size_t large_bytes = std::size_t{16} << 20;

std::uint64_t transferred_bytes = 0;

// A function, because a student's static constructor may allocate.
std::map<const void*, Fault>& possible_leaks() {
  static std::map<const void*, Fault> all;
  return all;
}

std::uintptr_t number(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

// Null for plain host memory.
Region* known_region(const void* pointer) {
  Region* const region = region_at(number(pointer));
  const bool plain = region == nullptr || region->space == Space::host_variable || region->space == Space::unchecked;
  return plain ? nullptr : region;
}

Region* device_variable(const void* symbol) {
  Region* const region = known_region(symbol);
  if (region != nullptr && region->variable && region->start == number(symbol)) return region;
  set_error(cudaErrorInvalidSymbol,
            region != nullptr
                ? "give the __device__ or __constant__ variable itself, and any offset as an argument of its own."
            : is_literal(number(symbol))
                ? "give the __device__ or __constant__ variable itself, and not its name in quotes."
                : "the symbol is the host's: is it taken with &, hidden by a local of the same name, or not declared "
                  "__device__ or __constant__?");
  return nullptr;
}

struct Side {
  const void* pointer;
  std::size_t bytes;
  bool must_be_device;
  bool is_destination;
};

// Returns whether the memory is the device's.
bool check_side(const Side& side, bool by_symbol = false) {
  Region* const region = known_region(side.pointer);
  const std::string role = side.is_destination ? "destination" : "source";
  if (region == nullptr && !in_device_heap(number(side.pointer)) && side.pointer != nullptr) {
    if (!side.must_be_device) return false;
    fail(Kind::host_pointer, "the " + role + " must be device memory, but it is a host pointer",
         "check the order of the arguments, and the direction.");
  }
  if (region != nullptr && region->space == Space::registered) return false;  // it may go on into memory that is not
  if (region == nullptr || region->space == Space::freed || !region->holds(number(side.pointer), side.bytes)) {
    fail_outside(number(side.pointer), "a " + role + " of " + std::to_string(side.bytes) + " bytes", "");
  }
  if (region->variable && !region->on_host() && !region->address_taken && !by_symbol) {
    fail(Kind::host_pointer, "the " + role + " is the host's address of the device variable " + region->name,
         "use cudaMemcpyToSymbol or cudaMemcpyFromSymbol.");
  }
  if (side.is_destination) {
    region->initialized = true;
    region->untouched_input = false;
    if (region->output) coverage.lose_count();
  }
  return region->space != Space::pinned;
}

bool from_device(cudaMemcpyKind kind) { return kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice; }
bool to_device(cudaMemcpyKind kind) { return kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice; }

// At the ranked size no value is looked at, and leaving large buffers untouched saves their memory.
bool worth_moving(std::size_t bytes) { return !execution.sampling || bytes <= large_bytes; }

}  // namespace

std::uint64_t take_transferred_bytes() { return std::exchange(transferred_bytes, 0); }

void report_leak() {
  if (!possible_leaks().empty()) fail(possible_leaks().begin()->second);
}

cudaError_t allocate(void** pointer, std::size_t bytes, Allocation kind) {
  *pointer = nullptr;
  if (bytes == 0) return cudaSuccess;
  const Space space = kind == Allocation::device   ? Space::global
                      : kind == Allocation::pinned ? Space::pinned
                                                   : Space::managed;
  Region* const region = allocate_region(bytes, space, "an allocation");
  if (region == nullptr) return set_error(cudaErrorMemoryAllocation, "the emulated device has 2 GiB.");
  region->allocated = true;
  region->initialized = space != Space::global;
  if (!execution.sampling) std::memset(region->data(), garbage_byte, std::min(bytes, large_bytes));
  *pointer = region->data();
  possible_leaks()[*pointer] = {
      Kind::memory_leak,
      {std::to_string(bytes) + " bytes are still allocated when the function returns"},
      {space == Space::pinned ? "give them back with cudaFreeHost." : "give them back with cudaFree."},
      this_site()};
  return cudaSuccess;
}

cudaError_t release(void* pointer, bool pinned) {
  if (pointer == nullptr) return cudaSuccess;
  Region* const region = known_region(pointer);
  if (region == nullptr || !region->allocated || region->data() != pointer ||
      pinned != (region->space == Space::pinned)) {
    return set_error(cudaErrorInvalidValue, "free only what you have allocated, once, with the matching function.");
  }
  free_region(*region);
  possible_leaks().erase(pointer);
  return cudaSuccess;
}

char* symbol_address(const void* symbol) {
  Region* const region = device_variable(symbol);
  if (region == nullptr) return nullptr;
  region->address_taken = true;
  return region->data();
}

cudaError_t copy_symbol(const void* symbol, void* other, std::size_t bytes, std::size_t offset, bool to_symbol,
                        cudaMemcpyKind kind) {
  const Region* const region = device_variable(symbol);
  if (region == nullptr) return cudaErrorInvalidSymbol;
  if (bytes == 0) return cudaSuccess;
  char* const own = region->data() + offset;
  check_side({own, bytes, true, to_symbol}, true);
  if (!check_side({other, bytes, kind == cudaMemcpyDeviceToDevice, !to_symbol})) transferred_bytes += bytes;
  std::memmove(to_symbol ? own : other, to_symbol ? other : own, bytes);
  return cudaSuccess;
}

}  // namespace emu

using emu::Region;
using emu::set_error;
using emu::Space;

cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                         std::size_t row_bytes, std::size_t rows, cudaMemcpyKind kind) {
  if (row_bytes == 0 || rows == 0) return cudaSuccess;
  if (row_bytes > std::min(to_pitch, from_pitch))
    return set_error(cudaErrorInvalidPitchValue, "a row is longer than a pitch.");
  const bool reads_device = emu::check_side({from, (rows - 1) * from_pitch + row_bytes, emu::from_device(kind), false});
  const bool writes_device = emu::check_side({to, (rows - 1) * to_pitch + row_bytes, emu::to_device(kind), true});
  if (reads_device != writes_device) emu::transferred_bytes += rows * row_bytes;
  for (std::size_t row = 0; row < rows && emu::worth_moving(rows * row_bytes); ++row) {
    std::memmove(static_cast<char*>(to) + row * to_pitch, static_cast<const char*>(from) + row * from_pitch, row_bytes);
  }
  return cudaSuccess;
}

cudaError_t cudaMemset2D(void* to, std::size_t pitch, int byte, std::size_t row_bytes, std::size_t rows) {
  if (row_bytes == 0 || rows == 0) return cudaSuccess;
  emu::check_side({to, (rows - 1) * pitch + row_bytes, true, true});
  for (std::size_t row = 0; row < rows && emu::worth_moving(rows * row_bytes); ++row) {
    std::memset(static_cast<char*>(to) + row * pitch, byte, row_bytes);
  }
  return cudaSuccess;
}

cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned /*flags*/) {
  if (pointer == nullptr || bytes == 0 || emu::in_device_heap(emu::number(pointer)))
    return set_error(cudaErrorInvalidValue);
  if (emu::known_region(pointer) != nullptr) {
    return set_error(cudaErrorHostMemoryAlreadyRegistered, "unregister memory before you register it again.");
  }
  emu::add_region({emu::number(pointer), bytes, Space::registered, "the registered memory"});
  return cudaSuccess;
}

cudaError_t cudaHostUnregister(void* pointer) {
  Region* const region = emu::known_region(pointer);
  if (region == nullptr || region->space != Space::registered) return set_error(cudaErrorHostMemoryNotRegistered);
  emu::remove_region(*region);
  return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned /*flags*/) {
  const Region* const region = emu::known_region(host);
  if (region == nullptr || !region->on_host())
    return set_error(cudaErrorInvalidValue, "the memory must be pinned or registered.");
  *device = host;
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  const Region* const region = emu::known_region(pointer);
  void* const same = const_cast<void*>(pointer);
  *attributes = {cudaMemoryTypeUnregistered, 0, nullptr, same};
  if (region == nullptr) return cudaSuccess;
  *attributes = {cudaMemoryTypeDevice, 0, same, region->on_host() ? same : nullptr};
  if (region->on_host())
    attributes->type = region->space == Space::managed ? cudaMemoryTypeManaged : cudaMemoryTypeHost;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *free = emu::free_device_bytes();
  *total = cudaDeviceProp().totalGlobalMem;
  return cudaSuccess;
}
