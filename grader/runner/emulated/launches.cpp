// A launch: whether a card would take it, and what it is not ordered with.
#include "grader/runner/emulated/allocation.h"
#include "grader/runner/emulated/card.h"
#include "grader/runner/emulated/carry_out.h"
#include "grader/runner/emulated/errors.h"
#include "grader/runner/emulated/findings.h"
#include "grader/runner/emulated/kernels.h"
#include "grader/runner/emulated/stream_order.h"
#include "grader/runner/launch_limits.h"

namespace warplab::emulated {
namespace {

// A cooperative grid may be sized for the user's own card, so it is refused only if it fits none.
constexpr std::uint64_t most_multiprocessors = 256;
// Until CUDA 13 the runtime had a code of its own for this.
constexpr cudaError_t bad_shape = CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
// CUDA 12.0 has no name for it.
constexpr int completion_event_attribute = 12;

// Takes them off the payload, and returns whether they make the launch cooperative.
bool take_attributes(std::uint32_t count, Payload& payload) {
  bool cooperative = false;
  for (std::uint32_t index = 0; index < count; ++index) {
    const auto attribute = orders::take<cudaLaunchAttribute>(payload);
    const auto& cluster = attribute.val.clusterDim;
    if (attribute.id == cudaLaunchAttributeCooperative) cooperative = attribute.val.cooperative != 0;
    if (attribute.id == cudaLaunchAttributeClusterDimension && cluster.x * cluster.y * cluster.z > 1)
      cannot_run("thread block clusters");
    if (attribute.id == cudaLaunchAttributeProgrammaticEvent || attribute.id == completion_event_attribute)
      cannot_run("a launch that records an event");
  }
  return cooperative;
}

void check_limits(const HostKernel& kernel, const emulator::Launch& launch) {
  if (const std::optional<Fault> refusal = refusal_of(launch.grid, launch.block)) refuse_launch(*refusal, bad_shape);
  const std::uint64_t threads = launch.block_threads();
  if (threads > most_threads(kernel)) {
    refuse_launch({Kind::launch_failed,
                   {"a block of " + std::to_string(threads) + " threads is past the kernel's __launch_bounds__ of " +
                    std::to_string(most_threads(kernel))}},
                  cudaErrorInvalidValue);
  }
  if (launch.dynamic_shared_bytes > most_dynamic_shared_bytes(kernel)) {
    const std::uint64_t fixed = kernel.decoded->shared_bytes;
    refuse_launch({Kind::launch_failed,
                   {std::to_string(fixed + launch.dynamic_shared_bytes) +
                    " bytes of shared memory a block are past the limit of " +
                    std::to_string(fixed + most_dynamic_shared_bytes(kernel))},
                   {"a block gets 48 KiB, unless cudaFuncSetAttribute has raised that."}},
                  cudaErrorInvalidValue);
  }
  const std::uint64_t blocks = launch.blocks();
  if (launch.cooperative &&
      blocks > most_multiprocessors * resident_blocks(kernel, threads, launch.dynamic_shared_bytes)) {
    refuse_launch(
        {Kind::launch_failed,
         {"no card holds the " + std::to_string(blocks) + " blocks of this cooperative launch at once"},
         {"launch no more than cudaOccupancyMaxActiveBlocksPerMultiprocessor gives for each multiprocessor."}},
        cudaErrorCooperativeLaunchTooLarge);
  }
}

// PTX does not tell a pointer from a number. So this is asked only once the kernel has followed a host pointer.
void blame_shadow_in_arguments(const emulator::Launch& launch) {
  Payload arguments = launch.arguments;
  for (const std::uint32_t bytes : launch.kernel->parameter_bytes) {
    Payload argument = arguments.substr(0, bytes);
    arguments.remove_prefix(bytes);
    if (bytes != sizeof(void*)) continue;
    if (const Region* const variable = variable_with_shadow_at(orders::take<std::uint64_t>(argument))) {
      fail(Kind::host_pointer, "the host's address of the device variable " + variable->name + " is passed to a kernel",
           "use the variable by name in the kernel, or get its address with cudaGetSymbolAddress.");
    }
  }
}

}  // namespace

Result carry_out(const orders::Launch& order, Payload payload) {
  const orders::Configuration& given = order.configuration;
  const bool cooperative =
      take_attributes(given.attributes, payload) || order.spelling == orders::Spelling::cooperative;
  const HostKernel& kernel = kernel_of(order.kernel);
  auto& streams = the<StreamOrder>();
  const emulator::Launch launch{kernel.decoded,
                                given.grid,
                                given.block,
                                given.shared_bytes,
                                payload,
                                cooperative,
                                streams.has_side_streams() || host_shares_memory()};
  count_launch(given.block);
  check_limits(kernel, launch);
  offer_launch_to_debugger();
  Work work{Work::Is::kernel, "the kernel " + kernel.decoded->name, call_site()};
  const std::vector<const Work*> unordered = streams.unordered_with(given.stream);
  try {
    in_engine([&] { engine().launch(launch, work, unordered); });
  } catch (const emulator::FatalFault& fatal) {
    if (fatal.fault.kind == Kind::host_pointer) blame_shadow_in_arguments(launch);
    throw;
  }
  streams.add(given.stream, std::move(work));
  return {};
}

}  // namespace warplab::emulated
