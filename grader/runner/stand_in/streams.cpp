// Streams and events.
#include "grader/runner/stand_in/device_link.h"

namespace warplab::stand_in {

extern "C" {

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return ask_for(stream, orders::CreateStream{flags, priority});
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) { return ask(orders::DestroyStream{number_of(stream)}).code; }

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return ask(orders::SynchronizeStream{number_of(stream)}).code;
}

cudaError_t cudaStreamQuery(cudaStream_t stream) { return ask(orders::QueryStream{number_of(stream)}).code; }

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute, const cudaStreamAttrValue* value) {
  if (value == nullptr) return refuse(cudaErrorInvalidValue);
  return ask(orders::SetStreamAttribute{number_of(stream), attribute}, orders::bytes_of(*value)).code;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return ask(orders::WaitForEvent{number_of(stream), number_of(event), flags}).code;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  std::array<int, 2> both{};
  const cudaError_t code = ask_for(&both, orders::PriorityRange{});
  if (least != nullptr) *least = both[0];
  if (greatest != nullptr) *greatest = both[1];
  return code;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return ask_for(event, orders::CreateEvent{flags});
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventDestroy(cudaEvent_t event) { return ask(orders::DestroyEvent{number_of(event)}).code; }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return ask(orders::RecordEvent{number_of(event), number_of(stream)}).code;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) { return ask(orders::SynchronizeEvent{number_of(event)}).code; }

cudaError_t cudaEventQuery(cudaEvent_t event) { return ask(orders::QueryEvent{number_of(event)}).code; }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return ask_for(milliseconds, orders::ElapsedTime{number_of(start), number_of(end)});
}
}

}  // namespace warplab::stand_in
