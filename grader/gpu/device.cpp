// The device as a whole.
#include <utility>

#include "grader/gpu/carry_out.h"

namespace warplab::gpu {
namespace {

constexpr std::size_t largest_stack = std::size_t{32} * 1024;  // each of the GPU's threads has one
constexpr std::size_t largest_printf_buffer = std::size_t{64} << 20;

}  // namespace

Result carry_out(Session& /*session*/, const orders::GetAttribute& order, Payload /*none*/) {
  int value = 0;
  pass_on(cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(order.attribute), 0));
  return result_of(value);
}

Result carry_out(Session& /*session*/, const orders::GetProperties& /*order*/, Payload /*none*/) {
  cudaDeviceProp properties{};
  pass_on(cudaGetDeviceProperties(&properties, 0));
  return result_of(properties);
}

Result carry_out(Session& /*session*/, const orders::GetLimit& order, Payload /*none*/) {
  std::size_t value = 0;
  pass_on(cudaDeviceGetLimit(&value, static_cast<cudaLimit>(order.limit)));
  return result_of(value);
}

Result carry_out(Session& session, const orders::SetLimit& order, Payload /*none*/) {
  const auto limit = static_cast<cudaLimit>(order.limit);
  refuse_unless(limit != cudaLimitStackSize || order.value <= largest_stack, cudaErrorMemoryAllocation);
  refuse_unless(limit != cudaLimitPrintfFifoSize || order.value <= largest_printf_buffer, cudaErrorMemoryAllocation);
  refuse_unless(limit != cudaLimitDevRuntimeSyncDepth && limit != cudaLimitDevRuntimePendingLaunchCount,
                orders::cannot_forward);
  if (limit == cudaLimitMallocHeapSize) {
    session.memory.refund(std::exchange(session.heap_bytes, 0));
    session.memory.charge(order.value);
    session.heap_bytes = order.value;
  }
  session.leaves_traces = true;
  return nothing_but(cudaDeviceSetLimit(limit, order.value));
}

Result carry_out(Session& session, const orders::SetDeviceCache& order, Payload /*none*/) {
  session.leaves_traces = true;
  return nothing_but(cudaDeviceSetCacheConfig(static_cast<cudaFuncCache>(order.preference)));
}

Result carry_out(Session& /*session*/, const orders::ResetPersistingCache& /*order*/, Payload /*none*/) {
  return nothing_but(cudaCtxResetPersistingL2Cache());
}

Result carry_out(Session& /*session*/, const orders::DriverVersion& /*order*/, Payload /*none*/) {
  int version = 0;
  pass_on(cudaDriverGetVersion(&version));
  return result_of(version);
}

Result carry_out(Session& /*session*/, const orders::DescribeError& order, Payload /*none*/) {
  const auto code = static_cast<cudaError_t>(order.code);
  return Result(cudaGetErrorName(code)) + '\0' + cudaGetErrorString(code);
}

Result carry_out(Session& /*session*/, const orders::Synchronize& /*order*/, Payload /*none*/) {
  return nothing_but(cudaDeviceSynchronize());
}

Result carry_out(Session& /*session*/, const orders::Flush& /*order*/, Payload /*none*/) { return {}; }

Result carry_out(Session& /*session*/, const orders::EndRequest& /*order*/, Payload /*none*/) { return {}; }

}  // namespace warplab::gpu
