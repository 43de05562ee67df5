#include "grader/runner/cuda/lab_buffers.h"

#include "grader/runner/cuda/kernels.h"
#include "grader/runner/cuda/one_core.h"

namespace warplab {
namespace {

int device_attribute(cudaDeviceAttr which) {
  int value = 0;
  require(cudaDeviceGetAttribute(&value, which, 0), "query the GPU");
  return value;
}

}  // namespace

Pointers LabBuffers::lay_out(const Request& request) {
  const Layout layout(request.call);
  const bool exact = request.transport == Transport::exact;
  const auto allocate = [&](std::size_t bytes) { allocations_.push_back({allocate_on_device(bytes), bytes}); };
  if (exact || allocations_.empty() || layout.bytes != allocations_.front().bytes) {
    if (!exact) wipe();
    allocations_.clear();
    if (!exact) allocate(layout.bytes);
  }
  for (int index = 0; index < request.call.buffer_count(); ++index) {
    if (exact) allocate(layout.sizes.at(index));
    pointers_.at(index) = allocations_.back().memory.get() + (exact ? 0 : layout.offsets.at(index));
  }
  return pointers_;
}

std::vector<std::span<std::byte>> LabBuffers::allocations() const {
  std::vector<std::span<std::byte>> spans;
  spans.reserve(allocations_.size());
  for (const Allocation& allocation : allocations_) spans.emplace_back(allocation.memory.get(), allocation.bytes);
  return spans;
}

void LabBuffers::fill(const Request& request, const Arena& arena) {
  if (request.transport == Transport::drawn) {
    draw(request, arena);
  } else {
    copy(request, arena, cudaMemcpyHostToDevice);
  }
  require(cudaDeviceSynchronize(), "fill the lab's buffers");
}

void LabBuffers::hand_back(const Request& request, const Arena& arena) {
  if (request.transport != Transport::drawn) copy(request, arena, cudaMemcpyDeviceToHost);
}

Samples LabBuffers::sample(const Request& request) {
  gather(pointers_.at(request.call.output_index()), request.call.output().element_bytes(), request.positions,
         mailbox_->samples.data());
  ++own_kernels_;
  require(cudaDeviceSynchronize(), "sample");
  return mailbox_->samples;
}

void LabBuffers::fetch_output(const Request& request, const Arena& arena) {
  for (const int index : request.call.indices_where(&Buffer::is_output)) {
    const std::span<std::byte> output = arena.buffer(index);
    require(cudaMemcpy(output.data(), pointers_.at(index), output.size(), cudaMemcpyDeviceToHost), "copy the output");
  }
}

void LabBuffers::wipe() {
  for (const Allocation& allocation : allocations_)
    require(cudaMemset(allocation.memory.get(), 0, allocation.bytes), "clear memory");
  if (flush_) require(cudaMemset(flush_.get(), 0, flush_bytes_), "clear memory");
  if (mailbox_) *mailbox_ = {};
  require(cudaDeviceSynchronize(), "clear memory");
}

void LabBuffers::copy(const Request& request, const Arena& arena, cudaMemcpyKind direction) {
  const auto move = [&](std::span<std::byte> host, void* device) {
    const bool up = direction == cudaMemcpyHostToDevice;
    require(cudaMemcpy(up ? device : host.data(), up ? host.data() : device, host.size(), direction),
            "copy the lab's buffers");
  };
  if (request.transport == Transport::guarded) return move(arena.bytes(), allocations_[0].memory.get());
  for (int index = 0; index < request.call.buffer_count(); ++index) move(arena.buffer(index), pointers_.at(index));
}

void LabBuffers::prepare_drawing(const Request& request) {
  if (request.eager) keep_threads_on_this_core();
  flush_bytes_ = 2 * static_cast<std::size_t>(device_attribute(cudaDevAttrL2CacheSize));
  flush_ = allocate_on_device(flush_bytes_);
  require(cudaMemset(flush_.get(), 0, flush_bytes_), "clear memory");
  can_persist_ = device_attribute(cudaDevAttrMaxPersistingL2CacheSize) > 0;
  keys_ = allocate_on_device(sizeof(Mailbox::keys));
  void* pinned = nullptr;
  require(cudaHostAlloc(&pinned, sizeof(Mailbox), cudaHostAllocMapped), "allocate pinned memory");
  mailbox_.reset(static_cast<Mailbox*>(pinned));
}

// A kernel can read all memory of its context, where the arguments of earlier launches and small copies linger. So the
// keys pass only through two cells, and both are cleared before the call.
void LabBuffers::draw(const Request& request, const Arena& arena) {
  if (!flush_) prepare_drawing(request);
  auto* const keys = reinterpret_cast<Key*>(keys_.get());
  const int count = request.call.buffer_count();
  for (int index = 0; index < count; ++index) mailbox_->keys.at(index) = buffer_key(request.key, index);
  move_keys(mailbox_->keys.data(), keys);
  for (int index = 0; index < count; ++index) {
    const Buffer& buffer = request.call.buffer(index);
    if (request.call.is_given(index)) {
      require(cudaMemcpy(pointers_.at(index), arena.buffer(index).data(), buffer.bytes(), cudaMemcpyHostToDevice),
              "copy the lab's buffers");
      continue;
    }
    draw_on_device(pointers_.at(index), buffer.bytes(), buffer.type, buffer.fill, keys + index);
    ++own_kernels_;
  }

  if (can_persist_) require(cudaCtxResetPersistingL2Cache(), "release the L2 cache");
  read_through(flush_.get(), flush_bytes_);
  own_kernels_ += 2;
  launch_marker(keys);
  require(cudaGetLastError(), "draw the lab's buffers");
}

}  // namespace warplab
