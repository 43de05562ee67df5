// Pinned, registered and managed memory. The host and kernels use it by the same address.
#include "grader/runner/emulated/allocation.h"
#include "grader/runner/emulated/stream_order.h"
#include "grader/runner/emulated/streams.h"

namespace warplab::emulated {
namespace {

Region* live_region_at(const void* pointer) {
  Region* const region = region_at(number_of(pointer));
  return region != nullptr && !region->freed ? region : nullptr;
}

bool overlaps_region(std::uint64_t address, std::uint64_t bytes) {
  bool overlaps = false;
  engine().memory().for_each([&](const Region& region) {
    overlaps =
        overlaps || (!region.freed && region.address < address + bytes && address < region.address + region.bytes);
  });
  return overlaps;
}

// Advice, prefetching and attaching change only where the pages lie, so there is nothing to do but to check them.
cudaError_t check_managed(const void* pointer, std::size_t bytes, cudaStream_t stream = nullptr) {
  return attempt([&] {
    const Region* const region = live_region_at(pointer);
    refuse_unless(region != nullptr && region->is == Region::Is::managed, cudaErrorInvalidValue,
                  "this call is for managed memory, as from cudaMallocManaged.");
    refuse_unless(region->holds(number_of(pointer), bytes), cudaErrorInvalidValue,
                  "the bytes go past the end of the allocation.");
    the<StreamOrder>().stream(number_of(stream));
  });
}

}  // namespace

extern "C" {

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned flags) {
  return give(pointer, [&] { return allocate(bytes, Allocated::pinned, flags); });
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) { return cudaHostAlloc(pointer, bytes, 0); }

cudaError_t cudaFreeHost(void* pointer) {
  return attempt([&] { free_allocation(number_of(pointer), Allocated::pinned); });
}

cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned /*flags*/) {
  return attempt([&] {
    refuse_unless(pointer != nullptr && bytes > 0 && !emulator::Memory::is_device_address(number_of(pointer)));
    refuse_unless(!overlaps_region(number_of(pointer), bytes), cudaErrorHostMemoryAlreadyRegistered,
                  "unregister memory before you register it again.");
    engine().memory().adopt(static_cast<std::byte*>(pointer), bytes, Region::Is::registered, "the registered memory");
    note_host_shares_memory();
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return attempt([&] {
    Region* const region = live_region_at(pointer);
    refuse_unless(region != nullptr && region->is == Region::Is::registered, cudaErrorHostMemoryNotRegistered);
    wait_for_device();
    engine().memory().free(*region);
  });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  return give(on_device, [&] {
    const Region* const region = live_region_at(on_host);
    refuse_unless(region != nullptr && region->on_host(), cudaErrorInvalidValue,
                  "the memory must be pinned or registered.");
    return on_host;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return give(flags, [&] {
    const Region* const region = live_region_at(pointer);
    refuse_unless(region != nullptr && region->is > Region::Is::managed, cudaErrorInvalidValue,
                  "the memory must be pinned or registered.");
    const Allocation* const allocation = allocation_at(region->address);
    return cudaHostAllocMapped | (allocation != nullptr ? allocation->flags : 0);
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return give(attributes, [&] {
    const Region* const region = live_region_at(pointer);
    cudaPointerAttributes found{};
    found.type = region == nullptr                   ? cudaMemoryTypeUnregistered
                 : region->is == Region::Is::managed ? cudaMemoryTypeManaged
                 : region->on_host()                 ? cudaMemoryTypeHost
                                                     : cudaMemoryTypeDevice;
    found.device = region != nullptr ? 0 : cudaInvalidDeviceId;
    if (region != nullptr) found.devicePointer = const_cast<void*>(pointer);
    if (found.type != cudaMemoryTypeDevice) found.hostPointer = const_cast<void*>(pointer);
    return found;
  });
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned flags) {
  return give(pointer, [&] {
    refuse_unless(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    return allocate(bytes, Allocated::managed, flags);
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, std::size_t bytes, unsigned /*flags*/) {
  return check_managed(pointer, bytes, stream);
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemAdvise(const void* pointer, std::size_t bytes, cudaMemoryAdvise /*advice*/, cudaMemLocation /*to*/) {
  return check_managed(pointer, bytes);
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, std::size_t bytes, cudaMemLocation /*to*/, unsigned /*flags*/,
                                 cudaStream_t stream) {
  return check_managed(pointer, bytes, stream);
}
#else
cudaError_t cudaMemAdvise(const void* pointer, std::size_t bytes, cudaMemoryAdvise /*advice*/, int /*device*/) {
  return check_managed(pointer, bytes);
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, std::size_t bytes, int /*device*/, cudaStream_t stream) {
  return check_managed(pointer, bytes, stream);
}
#endif

#if CUDART_VERSION >= 12020 && CUDART_VERSION < 13000
cudaError_t cudaMemAdvise_v2(const void* pointer, std::size_t bytes, cudaMemoryAdvise /*advice*/,
                             cudaMemLocation /*to*/) {
  return check_managed(pointer, bytes);
}

cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, std::size_t bytes, cudaMemLocation /*to*/, unsigned /*flags*/,
                                    cudaStream_t stream) {
  return check_managed(pointer, bytes, stream);
}
#endif
}

}  // namespace warplab::emulated
