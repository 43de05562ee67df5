#include "grader/gpu/memory.h"

#include <algorithm>

namespace warplab::gpu {
namespace {

constexpr std::size_t most_blocks = 65536;

bool encloses(std::span<std::byte> block, orders::Address address, std::uint64_t bytes) {
  const std::uint64_t offset = address - reinterpret_cast<orders::Address>(block.data());
  return offset < block.size() && bytes <= block.size() - offset;
}

// The driver clears memory only when it passes from one process to another.
void wipe_and_free(std::byte* start, std::size_t bytes) {
  cudaMemset(start, 0, bytes);
  cudaDeviceSynchronize();
  cudaFree(start);
}

}  // namespace

Memory::~Memory() {
  release_kept();
  for (const auto& [start, bytes] : live_) wipe_and_free(start, bytes);
}

void* Memory::allocate(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  refuse_unless(bytes <= available() && live_.size() < most_blocks, cudaErrorMemoryAllocation);
  void* start = nullptr;
  if (const auto kept = kept_.extract(bytes)) {
    start = kept.mapped();
    kept_bytes_ -= bytes;
  } else {
    if (kept_bytes_ > available() - bytes || kept_.size() >= most_blocks) release_kept();
    if (cudaMalloc(&start, bytes) != cudaSuccess) {
      cudaGetLastError();
      release_kept();
      pass_on(cudaMalloc(&start, bytes));
    }
  }
  used_ += bytes;
  live_[static_cast<std::byte*>(start)] = bytes;
  return start;
}

void Memory::free(orders::Address address) {
  const auto block = live_.extract(unchecked_pointer(address));
  refuse_unless(!block.empty());
  used_ -= block.mapped();
  if (freed_ == Freed::released) return pass_on(cudaFree(block.key()));
  kept_.emplace(block.mapped(), block.key());
  kept_bytes_ += block.mapped();
}

void Memory::charge(std::size_t bytes) {
  refuse_unless(bytes <= available(), cudaErrorMemoryAllocation);
  used_ += bytes;
  if (kept_bytes_ > available()) release_kept();
}

std::byte* Memory::pointer_to(orders::Address address, std::uint64_t bytes) const {
  const auto in = [&](const Blocks& blocks) {
    auto block = blocks.upper_bound(unchecked_pointer(address));
    return block != blocks.begin() && (--block, encloses({block->first, block->second}, address, bytes));
  };
  const auto is_in = [&](std::span<std::byte> buffer) { return encloses(buffer, address, bytes); };
  refuse_unless(in(live_) || in(variables_) || std::any_of(lab_buffers_.begin(), lab_buffers_.end(), is_in));
  return unchecked_pointer(address);
}

void Memory::release_kept() {
  for (const auto& [bytes, start] : kept_) wipe_and_free(start, bytes);
  kept_.clear();
  kept_bytes_ = 0;
}

}  // namespace warplab::gpu
