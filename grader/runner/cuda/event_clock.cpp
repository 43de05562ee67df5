#include "grader/runner/cuda/device_memory.h"
#include "grader/runner/cuda/gpu_clock.h"

namespace warplab {
namespace {

struct EventDestroy {
  void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
};

using Event = std::unique_ptr<CUevent_st, EventDestroy>;

Event make_event() {
  cudaEvent_t event = nullptr;
  require(cudaEventCreate(&event), "create an event");
  return Event(event);
}

class EventClock : public GpuClock {
 public:
  void start() override { require(cudaEventRecord(start_.get()), "record an event"); }

  void mark_return() override { cudaEventRecord(end_.get()); }  // a failure here is the student's, and is seen later

  Reading read() override {
    float milliseconds = 0;
    require(cudaEventElapsedTime(&milliseconds, start_.get(), end_.get()), "read the events");
    return {{.busy_us = 1000.0 * milliseconds, .clock = DeviceClock::events}};
  }

 private:
  Event start_ = make_event();
  Event end_ = make_event();
};

}  // namespace

std::unique_ptr<GpuClock> make_event_clock() { return std::make_unique<EventClock>(); }

}  // namespace warplab
