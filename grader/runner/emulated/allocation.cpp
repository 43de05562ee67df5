#include "grader/runner/emulated/allocation.h"

#include <map>

#include "grader/runner/emulated/card.h"
#include "grader/runner/emulated/findings.h"
#include "grader/runner/emulated/stream_order.h"
#include "grader/runner/emulated/streams.h"

namespace warplab::emulated {
namespace {

// An allocation that a larger card might grant is no fault of the program's.
constexpr std::uint64_t largest_card_bytes = std::uint64_t{512} << 30;

struct Allocations {
  std::map<std::uint64_t, Allocation> by_address;
  std::uint64_t device_bytes = 0;
  bool shared_with_host = false;
};

Region::Is kind_of_region(Allocated as) {
  return as == Allocated::managed  ? Region::Is::managed
         : as == Allocated::pinned ? Region::Is::pinned
                                   : Region::Is::global;
}

void release(const Allocation& allocation) {
  Region& region = *allocation.region;
  if (allocation.as != Allocated::pinned) the<Allocations>().device_bytes -= region.bytes;
  the<Allocations>().by_address.erase(region.address);
  in_engine([&] { engine().memory().free(region); });
}

const Allocation& allocation_to_free(std::uint64_t address, Allocated as) {
  const Allocation* const allocation = allocation_at(address);
  refuse_unless(allocation != nullptr, cudaErrorInvalidValue,
                "free only what you have allocated, once, with the matching function.");
  if (freeing_function(allocation->as) != freeing_function(as))
    throw Refused{cudaErrorInvalidValue, "give this memory back with " + freeing_function(allocation->as) + "."};
  return *allocation;
}

}  // namespace

void* allocate(std::uint64_t bytes, Allocated as, unsigned flags) {
  if (bytes == 0) return nullptr;
  refuse_unless(bytes <= largest_card_bytes, cudaErrorMemoryAllocation,
                "no card has that much. Has the size overflowed, or gone negative?");
  auto& all = the<Allocations>();
  Region* region = nullptr;
  if (as == Allocated::pinned || all.device_bytes + bytes <= device_memory_bytes) {
    const char* const name = as == Allocated::array ? "an array" : "an allocation";
    in_engine([&] { region = engine().memory().allocate(bytes, kind_of_region(as), name); });
  }
  if (region == nullptr) cannot_run("an allocation of " + std::to_string(bytes) + " bytes within its limit of memory");
  if (as != Allocated::pinned) all.device_bytes += bytes;
  if (region->on_host()) note_host_shares_memory();
  all.by_address[region->address] = {region, as, flags, call_site()};
  return reinterpret_cast<void*>(region->address);
}

void free_allocation(std::uint64_t address, Allocated as) {
  if (address == 0) return;
  const Allocation& allocation = allocation_to_free(address, as);
  wait_for_device();
  release(allocation);
}

void free_all_allocations() {
  while (!the<Allocations>().by_address.empty()) release(the<Allocations>().by_address.begin()->second);
}

const Allocation* allocation_at(std::uint64_t address) {
  const auto found = the<Allocations>().by_address.find(address);
  return found == the<Allocations>().by_address.end() ? nullptr : &found->second;
}

std::string freeing_function(Allocated as) {
  return as == Allocated::pinned ? "cudaFreeHost" : as == Allocated::array ? "cudaFreeArray" : "cudaFree";
}

Region* region_at(std::uint64_t address) { return engine().memory().find(address); }

bool host_shares_memory() { return the<Allocations>().shared_with_host; }

void note_host_shares_memory() { the<Allocations>().shared_with_host = true; }

std::optional<Fault> leak() {
  if (the<Allocations>().by_address.empty()) return std::nullopt;
  const Allocation& first = the<Allocations>().by_address.begin()->second;
  return Fault{Kind::memory_leak,
               {std::to_string(first.region->bytes) + " bytes are still allocated when the function returns"},
               {"give them back with " + freeing_function(first.as) + "."},
               first.site};
}

extern "C" {

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  return give(pointer, [&] { return allocate(bytes, Allocated::device); });
}

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t /*stream*/) {
  return cudaMalloc(pointer, bytes);
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width, std::size_t height) {
  if (pitch == nullptr) return stand_in::refuse(cudaErrorInvalidValue);
  const std::size_t row = (width + texture_alignment - 1) / texture_alignment * texture_alignment;
  std::size_t bytes = 0;
  if (row < width || __builtin_mul_overflow(row, height, &bytes)) return stand_in::refuse(cudaErrorMemoryAllocation);
  *pitch = bytes == 0 ? 0 : row;
  return cudaMalloc(pointer, bytes);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  if (pointer == nullptr) return stand_in::refuse(cudaErrorInvalidValue);
  std::size_t rows = 0;
  if (__builtin_mul_overflow(extent.height, extent.depth, &rows)) return stand_in::refuse(cudaErrorMemoryAllocation);
  *pointer = {nullptr, 0, extent.width, extent.height};
  return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, rows);
}

cudaError_t cudaFree(void* pointer) {
  return attempt([&] { free_allocation(number_of(pointer), Allocated::device); });
}

// The memory may be handed out again once the stream gets here, so freeing it counts as writing all of it.
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return attempt([&] {
    if (pointer == nullptr) return;
    const Allocation& allocation = allocation_to_free(number_of(pointer), Allocated::device);
    const Work work{
        Work::Is::copy, "cudaFreeAsync", call_site(), {{allocation.region, true, 0, allocation.region->bytes}}};
    const std::vector<const Work*> unordered = the<StreamOrder>().unordered_with(number_of(stream));
    std::optional<Fault> race;
    in_engine([&] { race = engine().race_of(work, unordered); });
    if (race) report(*race);
    release(allocation);
  });
}

cudaError_t cudaMemGetInfo(std::size_t* available, std::size_t* total) {
  std::size_t unused = 0;
  if (total != nullptr) *total = device_memory_bytes;
  return give(available != nullptr ? available : &unused,
              [] { return device_memory_bytes - the<Allocations>().device_bytes; });
}
}

}  // namespace warplab::emulated
