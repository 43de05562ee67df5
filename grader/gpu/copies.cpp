// Copies and memsets. The runtime would follow any pointer into this process's own memory, so each is checked.
#include "grader/gpu/carry_out.h"

namespace warplab::gpu {
namespace {

using In = orders::CopyEnd::In;

std::uint64_t bytes_spanned(std::uint64_t pitch, std::uint64_t width, std::uint64_t height) {
  const std::optional<std::uint64_t> bytes = orders::span_of(pitch, width, height);
  if (!bytes) throw Refused{width > pitch ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue};
  return *bytes;
}

// Null for an end on the host, or in an array.
void* on_device(Session& session, const orders::Copy& copy, const orders::CopyEnd& end,
                cudaMemcpyKind from_or_to_host) {
  if (end.in > In::array) throw orders::Malformed("a copy has an end of no known kind");
  const std::uint64_t bytes = bytes_spanned(end.pitch, copy.width, copy.height);
  if (end.in != In::variable) return end.in == In::device ? session.memory.pointer_to(end.where, bytes) : nullptr;
  const std::span<std::byte> variable = session.module.variable(end.where);
  refuse_unless(end.offset <= variable.size() && bytes <= variable.size() - end.offset);
  refuse_unless(copy.kind == from_or_to_host || copy.kind == cudaMemcpyDeviceToDevice || copy.kind == cudaMemcpyDefault,
                cudaErrorInvalidMemcpyDirection);
  return variable.data() + end.offset;
}

cudaError_t start_copy(const Session& session, const orders::Copy& copy, void* to, const void* from) {
  const auto kind = static_cast<cudaMemcpyKind>(copy.kind);
  cudaStream_t stream = session.stream(copy.stream);
  const bool waits = copy.waiting == orders::Waiting::synchronous;
  if (copy.to.in == In::array) {
    cudaArray_t array = session.arrays.at(copy.to.where);
    return waits ? cudaMemcpy2DToArray(array, copy.to.offset, copy.to.row, from, copy.from.pitch, copy.width,
                                       copy.height, kind)
                 : cudaMemcpy2DToArrayAsync(array, copy.to.offset, copy.to.row, from, copy.from.pitch, copy.width,
                                            copy.height, kind, stream);
  }
  if (copy.rank == orders::Rank::linear)
    return waits ? cudaMemcpy(to, from, copy.width, kind) : cudaMemcpyAsync(to, from, copy.width, kind, stream);
  return waits ? cudaMemcpy2D(to, copy.to.pitch, from, copy.from.pitch, copy.width, copy.height, kind)
               : cudaMemcpy2DAsync(to, copy.to.pitch, from, copy.from.pitch, copy.width, copy.height, kind, stream);
}

}  // namespace

Result carry_out(Session& session, const orders::Copy& order, Payload payload) {
  if (order.from.in == In::array) throw orders::Malformed("the runtime has no such copy");
  if (order.width == 0 || order.height == 0) return {};
  void* to = on_device(session, order, order.to, cudaMemcpyHostToDevice);
  const void* from = on_device(session, order, order.from, cudaMemcpyDeviceToHost);

  const auto host_bytes = [&](const orders::CopyEnd& end) {
    const std::uint64_t bytes = bytes_spanned(end.pitch, order.width, order.height);
    refuse_unless(bytes <= orders::largest_payload, orders::cannot_forward);
    return bytes;
  };
  Result result;
  if (order.from.in == In::host) {
    refuse_unless(payload.size() == host_bytes(order.from));  // the stand-in sends none if it cannot read them all
    from = payload.data();
  }
  if (order.to.in == In::host) {
    result.resize(host_bytes(order.to));
    to = result.data();
  }
  pass_on(start_copy(session, order, to, from));
  if (order.to.in == In::host) pass_on(cudaStreamSynchronize(session.stream(order.stream)));
  if ((order.to.in == In::host) != (order.from.in == In::host)) session.transferred_bytes += order.width * order.height;
  return result;
}

Result carry_out(Session& session, const orders::Memset& order, Payload /*none*/) {
  if (order.width == 0 || order.height == 0) return {};
  refuse_unless(order.width <= order.pitch);
  void* const start = session.memory.pointer_to(order.address, bytes_spanned(order.pitch, order.width, order.height));
  cudaStream_t stream = session.stream(order.stream);
  const bool waits = order.waiting == orders::Waiting::synchronous;
  if (order.rank == orders::Rank::linear)
    return nothing_but(waits ? cudaMemset(start, order.value, order.width)
                             : cudaMemsetAsync(start, order.value, order.width, stream));
  return nothing_but(waits ? cudaMemset2D(start, order.pitch, order.value, order.width, order.height)
                           : cudaMemset2DAsync(start, order.pitch, order.value, order.width, order.height, stream));
}

}  // namespace warplab::gpu
