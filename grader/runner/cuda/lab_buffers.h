// A lab's buffers in the GPU's memory, and all that is done to them around a call.
#pragma once
#include <span>
#include <vector>

#include "grader/protocol/arena.h"
#include "grader/protocol/protocol.h"
#include "grader/runner/cuda/device_memory.h"

namespace warplab {

// Its functions throw GraderError.
class LabBuffers {
 public:
  // Earlier addresses may cease to hold.
  Pointers lay_out(const Request& request);
  // With their guard zones.
  std::vector<std::span<std::byte>> allocations() const;

  // Draws the buffers and flushes the cache, or copies them from the arena. It returns when the GPU is idle.
  void fill(const Request& request, const Arena& arena);
  // Copies buffers that came from the arena back.
  void hand_back(const Request& request, const Arena& arena);
  // Only of buffers that were drawn.
  Samples sample(const Request& request);
  void fetch_output(const Request& request, const Arena& arena);
  // Leaves nothing of what a file has written.
  void wipe();

  // How many kernels of its own it has launched since this was last called, not counting the marker.
  int take_own_kernels() { return std::exchange(own_kernels_, 0); }

 private:
  struct Allocation {
    DeviceMemory memory;
    std::size_t bytes;
  };

  // Pinned memory that kernels use directly, which is sooner than a copy.
  struct Mailbox {
    std::array<Key, max_buffers> keys;
    Samples samples;
  };

  void copy(const Request& request, const Arena& arena, cudaMemcpyKind direction);
  void draw(const Request& request, const Arena& arena);
  void prepare_drawing(const Request& request);

  std::vector<Allocation> allocations_;
  Pointers pointers_{};

  DeviceMemory flush_;
  DeviceMemory keys_;
  std::unique_ptr<Mailbox, cudaError_t (*)(void*)> mailbox_{nullptr, cudaFreeHost};
  std::size_t flush_bytes_ = 0;
  bool can_persist_ = false;
  int own_kernels_ = 0;
};

}  // namespace warplab
