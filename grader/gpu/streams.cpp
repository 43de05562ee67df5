// Streams and events.
#include "grader/gpu/carry_out.h"

namespace warplab::gpu {

Result carry_out(Session& session, const orders::CreateStream& order, Payload /*none*/) {
  const unsigned flags =
      session.side_streams == SideStreams::allowed ? order.flags : order.flags & ~cudaStreamNonBlocking;
  return result_of(session.streams.add(
      [&](cudaStream_t* stream) { return cudaStreamCreateWithPriority(stream, flags, order.priority); }));
}

Result carry_out(Session& session, const orders::DestroyStream& order, Payload /*none*/) {
  session.streams.remove(order.stream);
  return {};
}

Result carry_out(Session& session, const orders::SynchronizeStream& order, Payload /*none*/) {
  return nothing_but(cudaStreamSynchronize(session.stream(order.stream)));
}

Result carry_out(Session& session, const orders::QueryStream& order, Payload /*none*/) {
  return nothing_but(cudaStreamQuery(session.stream(order.stream)));
}

Result carry_out(Session& session, const orders::SetStreamAttribute& order, Payload payload) {
  const auto value = orders::take<cudaStreamAttrValue>(payload);
  const auto attribute = static_cast<cudaStreamAttrID>(order.attribute);
  refuse_unless(attribute == cudaStreamAttributeAccessPolicyWindow || attribute == cudaStreamAttributePriority,
                orders::cannot_forward);
  session.leaves_traces = true;  // it may be the default stream's
  return nothing_but(cudaStreamSetAttribute(session.stream(order.stream), attribute, &value));
}

Result carry_out(Session& session, const orders::WaitForEvent& order, Payload /*none*/) {
  return nothing_but(cudaStreamWaitEvent(session.stream(order.stream), session.events.at(order.event), order.flags));
}

Result carry_out(Session& /*session*/, const orders::PriorityRange& /*order*/, Payload /*none*/) {
  int least = 0;
  int greatest = 0;
  pass_on(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  return result_of(std::array{least, greatest});
}

Result carry_out(Session& session, const orders::CreateEvent& order, Payload /*none*/) {
  return result_of(
      session.events.add([&](cudaEvent_t* event) { return cudaEventCreateWithFlags(event, order.flags); }));
}

Result carry_out(Session& session, const orders::DestroyEvent& order, Payload /*none*/) {
  session.events.remove(order.event);
  return {};
}

Result carry_out(Session& session, const orders::RecordEvent& order, Payload /*none*/) {
  return nothing_but(cudaEventRecord(session.events.at(order.event), session.stream(order.stream)));
}

Result carry_out(Session& session, const orders::SynchronizeEvent& order, Payload /*none*/) {
  return nothing_but(cudaEventSynchronize(session.events.at(order.event)));
}

Result carry_out(Session& session, const orders::QueryEvent& order, Payload /*none*/) {
  return nothing_but(cudaEventQuery(session.events.at(order.event)));
}

Result carry_out(Session& session, const orders::ElapsedTime& order, Payload /*none*/) {
  float milliseconds = 0;
  pass_on(cudaEventElapsedTime(&milliseconds, session.events.at(order.start), session.events.at(order.end)));
  return result_of(milliseconds);
}

}  // namespace warplab::gpu
