#include "grader/gpu/session.h"

#include <utility>

#include "grader/gpu/carry_out.h"

namespace warplab::gpu {

Session::~Session() {
  cudaDeviceSynchronize();
  for (const cudaTextureObject_t texture : textures) cudaDestroyTextureObject(texture);
}

std::optional<Answer> Session::answer(const orders::Received& received) {
  Answer answer;
  try {
    received.order.visit([&](const auto& order) { answer.result = carry_out(*this, order, received.payload); });
  } catch (const Refused& refused) {
    answer.header.code = refused.code;
    cudaGetLastError();
    // The runtime keeps neither the driver's errors nor the news that work is still going on.
    const bool kept = refused.code != cudaErrorNotReady && refused.code != orders::cannot_forward &&
                      !received.order.is<orders::EncodeTensorMap>();
    if (kept) answer.header.last_error = refused.code;
  }
  if (!received.wants_answer) {
    if (answer.header.last_error != 0) queued_error = answer.header.last_error;
    return std::nullopt;
  }
  answer.header.queued_error = std::exchange(queued_error, 0);
  answer.header.result_bytes = answer.result.size();
  return answer;
}

cudaStream_t Session::stream(orders::Handle handle) const {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const std::array<cudaStream_t, 3> own{nullptr, cudaStreamLegacy, cudaStreamPerThread};
  return handle < own.size() ? own.at(handle) : streams.at(handle);
}

Result carry_out(Session& session, const orders::DeclareKernel& /*order*/, Payload name) {
  session.module.declare_kernel(name);
  return {};
}

Result carry_out(Session& session, const orders::DeclareVariable& /*order*/, Payload name) {
  session.module.declare_variable(name);
  return {};
}

Result carry_out(Session& session, const orders::FindVariable& order, Payload /*none*/) {
  const std::span<std::byte> variable = session.module.variable(order.variable);
  session.memory.add_variable(variable);
  return result_of(orders::Range{reinterpret_cast<orders::Address>(variable.data()), variable.size()});
}

}  // namespace warplab::gpu
