// The back end that has the real CUDA runtime. It serves labs with host pointers, the peers, a lab's own program, and
// files that need a call which cannot be forwarded.
#include "grader/runner/backend.h"

#include <cstdlib>

#include "grader/base/clock.h"
#include "grader/runner/cuda/device_memory.h"
#include "grader/runner/cuda/errors.h"
#include "grader/runner/cuda/gpu_clock.h"
#include "grader/runner/cuda/kernels.h"
#include "grader/runner/cuda/lab_buffers.h"
#include "grader/runner/report.h"

namespace warplab {
namespace {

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
    if (request.host_pointers) {
      Pointers pointers{};
      for (int index = 0; index < request.call.buffer_count(); ++index) pointers.at(index) = arena.buffer(index).data();
      return pointers;
    }
    // A sanitizer uses the profiling interface itself.
    if (!clock_ && request.transport != Transport::exact && cupti_wanted()) clock_ = make_cupti_clock();
    if (!clock_) clock_ = make_event_clock();
    return buffers_.lay_out(request);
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
    buffers_.fill(request, arena);
    const int forgotten = request.transport == Transport::drawn ? 0 : clock_->forget();
    const Reading reading = measure(work);
    if (forgotten + reading.kernels_before > buffers_.take_own_kernels()) {
      report_fault({Kind::forbidden_call,
                    {"a kernel ran between two calls"},
                    {"launch all work before your function returns."}});
    }
    buffers_.hand_back(request, arena);
    return reading.call;
  }

  Samples sample(const Request& request) override { return buffers_.sample(request); }

  void fetch_output(const Request& request, const Arena& arena) override { buffers_.fetch_output(request, arena); }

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

  std::unique_ptr<GpuClock> clock_;
  LabBuffers buffers_;
};

}  // namespace

std::unique_ptr<Backend> make_backend() { return std::make_unique<CudaBackend>(); }

bool is_device_access(const siginfo_t& signal) {
  // The driver reserves the device's addresses in the host's address space too, with no access allowed.
  return signal.si_code == SEGV_ACCERR && reinterpret_cast<std::uint64_t>(signal.si_addr) > UINT32_MAX;
}

}  // namespace warplab
