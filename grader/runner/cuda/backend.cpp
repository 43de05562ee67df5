// The back end of the CUDA labs on a real GPU.
#include "grader/runner/backend.h"

#include <cstdlib>
#include <vector>

#include "grader/base/clock.h"
#include "grader/runner/cuda/device_memory.h"
#include "grader/runner/cuda/errors.h"
#include "grader/runner/cuda/gpu_clock.h"
#include "grader/runner/cuda/kernels.h"
#include "grader/runner/cuda/one_core.h"
#include "grader/runner/report.h"

namespace warplab {
namespace {

int attribute(cudaDeviceAttr which) {
  int value = 0;
  require(cudaDeviceGetAttribute(&value, which, 0), "query the GPU");
  return value;
}

bool cupti_wanted() { return std::getenv("WARPLAB_NO_CUPTI") == nullptr; }

class CudaBackend : public Backend {
 public:
  void open_device() override {
    const bool timed = std::getenv("WARPLAB_TIMED") != nullptr && cupti_wanted();
    if (timed) shrink_cupti_buffers();
    // Under a sanitizer a kernel can take seconds, and other files' compilers need the core meanwhile.
    if (std::getenv("WARPLAB_SANITIZED") != nullptr)
      require(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync), "open the GPU");
    require(cudaFree(nullptr), "open the GPU");
    // Until their first order, several runners work side by side.
    if (timed) clock_ = make_cupti_clock();
  }

  Pointers lay_out(const Request& request, const Arena& arena) override {
    await_student_work();
    const Layout layout(request.call);
    const bool exact = request.transport == Transport::exact;
    if (request.host_pointers) {
      for (int index = 0; index < request.call.buffer_count(); ++index)
        pointers_.at(index) = arena.buffer(index).data();
      return pointers_;
    }
    // A sanitizer uses the profiling interface itself.
    if (!clock_ && !exact && cupti_wanted()) clock_ = make_cupti_clock();
    if (!clock_) clock_ = make_event_clock();
    if (exact || layout.bytes != allocated_bytes_) {
      memory_.clear();
      if (!exact) memory_.push_back(allocate_on_device(layout.bytes));
      allocated_bytes_ = layout.bytes;
    }
    for (int index = 0; index < request.call.buffer_count(); ++index) {
      if (exact) memory_.push_back(allocate_on_device(layout.sizes.at(index)));
      pointers_.at(index) = memory_.back().get() + (exact ? 0 : layout.offsets.at(index));
    }
    return pointers_;
  }

  void claim_device() override {
    launch_marker();
    await_student_work();
  }

  Measurement call(const Request& request, const Arena& arena, const std::function<void()>& work) override {
    if (request.host_pointers) {
      begin_student_call();
      work();
      await_student_work();
      return {};
    }
    const bool drawn = request.transport == Transport::drawn;
    if (drawn) {
      draw(request);
    } else {
      copy(request, arena, cudaMemcpyHostToDevice);
    }
    require(cudaDeviceSynchronize(), "fill the lab's buffers");
    const int forgotten = drawn ? 0 : clock_->forget();
    const Reading reading = measure(work);
    if (forgotten + reading.kernels_before > std::exchange(own_kernels_, 0)) {
      report_fault({Kind::forbidden_call,
                    {"a kernel ran between two calls"},
                    {"launch all work before your function returns."}});
    }
    if (!drawn) copy(request, arena, cudaMemcpyDeviceToHost);
    return reading.call;
  }

  Samples sample(const Request& request) override {
    if (!samples_) samples_ = allocate_on_device(sizeof(Samples));
    auto* const values = reinterpret_cast<double*>(samples_.get());
    gather(pointers_.at(request.call.output_index()), request.call.output().type, request.positions, values);
    ++own_kernels_;
    Samples samples{};
    require(cudaMemcpy(samples.data(), values, sizeof samples, cudaMemcpyDefault), "sample");
    return samples;
  }

  void fetch_output(const Request& request, const Arena& arena) override {
    const int index = request.call.output_index();
    require(
        cudaMemcpy(arena.buffer(index).data(), pointers_.at(index), arena.buffer(index).size(), cudaMemcpyDeviceToHost),
        "copy the output");
  }

  void finish() override { await_student_work(); }

 private:
  Reading measure(const std::function<void()>& work) {
    begin_student_call();
    clock_->start();
    const Clock::time_point start = Clock::now();
    work();
    clock_->mark_return();
    await_student_work();
    const double wall_us = microseconds_since(start);
    Reading reading = clock_->read();
    reading.call.wall_us = wall_us;
    return reading;
  }

  void copy(const Request& request, const Arena& arena, cudaMemcpyKind direction) {
    const auto move = [&](std::span<std::byte> host, void* device) {
      const bool up = direction == cudaMemcpyHostToDevice;
      require(cudaMemcpy(up ? device : host.data(), up ? host.data() : device, host.size(), direction),
              "copy the lab's buffers");
    };
    if (request.transport == Transport::guarded) return move(arena.bytes(), memory_[0].get());
    for (int index = 0; index < request.call.buffer_count(); ++index) move(arena.buffer(index), pointers_.at(index));
  }

  void draw(const Request& request) {
    if (!flush_) {
      if (request.eager) keep_threads_on_this_core();
      flush_bytes_ = 2 * static_cast<std::size_t>(attribute(cudaDevAttrL2CacheSize));
      flush_ = allocate_on_device(flush_bytes_);
      require(cudaMemset(flush_.get(), 0, flush_bytes_), "clear memory");
      can_persist_ = attribute(cudaDevAttrMaxPersistingL2CacheSize) > 0;
    }
    for (int index = 0; index < request.call.buffer_count(); ++index) {
      const Buffer& buffer = request.call.buffer(index);
      draw_on_device(pointers_.at(index), buffer.bytes(), buffer.type, buffer.fill, buffer_key(request.key, index));
    }
    if (can_persist_) require(cudaCtxResetPersistingL2Cache(), "release the L2 cache");
    read_through(flush_.get(), flush_bytes_);
    own_kernels_ += request.call.buffer_count() + 1;
    launch_marker();
    require(cudaGetLastError(), "draw the lab's buffers");
  }

  std::unique_ptr<GpuClock> clock_;
  std::vector<DeviceMemory> memory_;
  std::size_t allocated_bytes_ = 0;
  Pointers pointers_{};
  DeviceMemory samples_;
  DeviceMemory flush_;
  std::size_t flush_bytes_ = 0;
  bool can_persist_ = false;
  int own_kernels_ = 0;  // since the last call, but for the marker
};

}  // namespace

std::unique_ptr<Backend> make_backend() { return std::make_unique<CudaBackend>(); }

}  // namespace warplab
