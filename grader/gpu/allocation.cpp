#include <algorithm>

#include "grader/gpu/carry_out.h"

namespace warplab::gpu {

Result carry_out(Session& session, const orders::Allocate& order, Payload /*none*/) {
  return result_of(session.memory.allocate(order.bytes));
}

Result carry_out(Session& session, const orders::Free& order, Payload /*none*/) {
  if (order.address == 0) return {};
  // The block may be handed out again at once, for use on any stream.
  pass_on(order.waiting == orders::Waiting::asynchronous ? cudaStreamSynchronize(session.stream(order.stream))
                                                         : cudaDeviceSynchronize());
  session.memory.free(order.address);
  return {};
}

Result carry_out(Session& session, const orders::MemoryInfo& /*order*/, Payload /*none*/) {
  std::size_t available = 0;
  std::size_t total = 0;
  pass_on(cudaMemGetInfo(&available, &total));
  return result_of(std::array{std::min(available, session.memory.available()), total});
}

}  // namespace warplab::gpu
