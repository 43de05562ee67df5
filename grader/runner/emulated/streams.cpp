// Streams, events and host functions. All work has been done, so a query always succeeds, and counts as a wait.
#include "grader/runner/emulated/streams.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <utility>

#include "grader/runner/emulated/carry_out.h"
#include "grader/runner/emulated/findings.h"
#include "grader/runner/emulated/stream_order.h"

namespace warplab::emulated {
namespace {

constexpr int least_priority = 0;
constexpr int greatest_priority = -5;

struct Event {
  unsigned flags = 0;
  VectorClock clock{};
  std::optional<std::chrono::steady_clock::time_point> recorded{};
};

struct Events {
  std::map<Handle, Event> by_handle;
  Handle last_handle = 0x1000;
  void (*notice)() = nullptr;
};

std::atomic<int> running_host_functions = 0;

Event& event_of(Handle handle) {
  refuse_unless(the<Events>().by_handle.contains(handle), cudaErrorInvalidResourceHandle, "create the event first.");
  return the<Events>().by_handle.at(handle);
}

void wait_for(const VectorClock& clock) {
  the<StreamOrder>().host_waits(clock);
  print_held_text();
}

// The function may tell the host that it has run, so the host is taken to have waited for the stream.
cudaError_t call_from_stream(cudaStream_t stream, Task function) {
  const cudaError_t code = cudaStreamSynchronize(stream);
  if (code != cudaSuccess) return code;
  ++running_host_functions;
  function();
  --running_host_functions;
  return code;
}

}  // namespace

void wait_for_stream(Handle stream) { wait_for(the<StreamOrder>().stream(stream).clock); }

void wait_for_device() {
  the<StreamOrder>().host_waits_for_all();
  print_held_text();
}

void on_first_elapsed_time(void (*notice)()) { the<Events>().notice = notice; }

bool is_in_host_function() { return running_host_functions > 0; }

Result carry_out(const orders::CreateStream& order, Payload /*none*/) {
  refuse_unless(order.flags <= cudaStreamNonBlocking);
  return result_of(
      the<StreamOrder>().create(order.flags, std::clamp(order.priority, greatest_priority, least_priority)));
}

Result carry_out(const orders::DestroyStream& order, Payload /*none*/) {
  the<StreamOrder>().destroy(order.stream);
  return {};
}

Result carry_out(const orders::SynchronizeStream& order, Payload /*none*/) {
  wait_for_stream(order.stream);
  return {};
}

Result carry_out(const orders::QueryStream& order, Payload /*none*/) {
  wait_for_stream(order.stream);
  return {};
}

// A stream's attributes change only its speed.
Result carry_out(const orders::SetStreamAttribute& order, Payload /*value*/) {
  the<StreamOrder>().stream(order.stream);
  return {};
}

Result carry_out(const orders::WaitForEvent& order, Payload /*none*/) {
  the<StreamOrder>().stream_waits(order.stream, event_of(order.event).clock);
  return {};
}

Result carry_out(const orders::PriorityRange& /*order*/, Payload /*none*/) {
  return result_of(std::array{least_priority, greatest_priority});
}

Result carry_out(const orders::CreateEvent& order, Payload /*none*/) {
  refuse_unless(order.flags <= (cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess));
  auto& events = the<Events>();
  events.by_handle[++events.last_handle] = {order.flags};
  return result_of(events.last_handle);
}

Result carry_out(const orders::DestroyEvent& order, Payload /*none*/) {
  refuse_unless(the<Events>().by_handle.erase(order.event) != 0, cudaErrorInvalidResourceHandle,
                "destroy only an event that you have created, and only once.");
  return {};
}

Result carry_out(const orders::RecordEvent& order, Payload /*none*/) {
  Event& event = event_of(order.event);
  event.clock = the<StreamOrder>().stream(order.stream).clock;
  event.recorded = std::chrono::steady_clock::now();
  return {};
}

Result carry_out(const orders::SynchronizeEvent& order, Payload /*none*/) {
  wait_for(event_of(order.event).clock);
  return {};
}

Result carry_out(const orders::QueryEvent& order, Payload /*none*/) {
  wait_for(event_of(order.event).clock);
  return {};
}

Result carry_out(const orders::ElapsedTime& order, Payload /*none*/) {
  const Event& start = event_of(order.start);
  const Event& end = event_of(order.end);
  refuse_unless(start.recorded && end.recorded, cudaErrorInvalidResourceHandle, "record both events first.");
  refuse_unless(((start.flags | end.flags) & cudaEventDisableTiming) == 0, cudaErrorInvalidResourceHandle,
                "an event that was created with cudaEventDisableTiming has no time.");
  wait_for(start.clock);
  wait_for(end.clock);
  if (const auto notice = std::exchange(the<Events>().notice, nullptr)) notice();
  return result_of(std::chrono::duration<float, std::milli>(*end.recorded - *start.recorded).count());
}

Result carry_out(const orders::Synchronize& /*order*/, Payload /*none*/) {
  wait_for_device();
  return {};
}

extern "C" {

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return give(flags, [&] { return the<StreamOrder>().stream(number_of(stream)).flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return give(priority, [&] { return the<StreamOrder>().stream(number_of(stream)).priority; });
}

// A program that starts a capture is not run.
cudaError_t cudaStreamIsCapturing(cudaStream_t /*stream*/, cudaStreamCaptureStatus* status) {
  return give(status, [] { return cudaStreamCaptureStatusNone; });
}

// The flags matter only in a capture.
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned /*flags*/) {
  return cudaEventRecord(event, stream);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  if (function == nullptr) return stand_in::refuse(cudaErrorInvalidValue);
  return call_from_stream(stream, [&] { function(data); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
  if (callback == nullptr || flags != 0) return stand_in::refuse(cudaErrorInvalidValue);
  return call_from_stream(stream, [&] { callback(stream, cudaSuccess, data); });
}
}

}  // namespace warplab::emulated
