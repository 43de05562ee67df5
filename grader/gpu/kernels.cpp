// Launches, and what can be asked about a kernel.
#include <algorithm>

#include "grader/gpu/carry_out.h"

namespace warplab::gpu {
namespace {

constexpr std::uint32_t most_attributes = 32;

// The others hold handles, or pointers that the runtime would follow.
bool is_plain_value(cudaLaunchAttributeID attribute) {
  constexpr std::array plain {
    cudaLaunchAttributeIgnore, cudaLaunchAttributeAccessPolicyWindow, cudaLaunchAttributeCooperative,
        cudaLaunchAttributeClusterDimension, cudaLaunchAttributeClusterSchedulingPolicyPreference,
        cudaLaunchAttributeProgrammaticStreamSerialization, cudaLaunchAttributePriority,
        cudaLaunchAttributeMemSyncDomainMap, cudaLaunchAttributeMemSyncDomain,
#if CUDART_VERSION >= 12080
        cudaLaunchAttributePreferredClusterDimension, cudaLaunchAttributePreferredSharedMemoryCarveout,
#endif
  };
  return std::find(plain.begin(), plain.end(), attribute) != plain.end();
}

class Configuration {
 public:
  // Takes the attributes off the payload.
  Configuration(const Session& session, const orders::Configuration& given, Payload& payload)
      : launch_{{given.grid[0], given.grid[1], given.grid[2]},
                {given.block[0], given.block[1], given.block[2]},
                given.shared_bytes,
                session.stream(given.stream),
                nullptr,
                given.attributes} {
    refuse_unless(given.attributes <= most_attributes, orders::cannot_forward);
    for (std::uint32_t index = 0; index < given.attributes; ++index) {
      attributes_.push_back(orders::take<cudaLaunchAttribute>(payload));
      refuse_unless(is_plain_value(attributes_.back().id), orders::cannot_forward);
    }
    launch_.attrs = attributes_.data();
  }
  Configuration(const Configuration&) = delete;
  Configuration& operator=(const Configuration&) = delete;

  const cudaLaunchConfig_t& get() const { return launch_; }

 private:
  cudaLaunchConfig_t launch_;
  std::vector<cudaLaunchAttribute> attributes_;
};

void** unpack_arguments(Session& session, orders::Handle kernel, Payload payload) {
  std::size_t count = 0;
  std::size_t offset = 0;
  for (const std::uint32_t bytes : session.module.parameter_sizes(kernel)) {
    session.arguments.at(count++) = &session.argument_bytes.at(offset);
    offset += bytes;
  }
  if (payload.size() != offset) throw orders::Malformed("a launch's arguments do not fit its kernel");
  payload.copy(session.argument_bytes.data(), offset);
  return session.arguments.data();
}

}  // namespace

Result carry_out(Session& session, const orders::Launch& order, Payload payload) {
  const Configuration configuration(session, order.configuration, payload);
  const cudaLaunchConfig_t& launch = configuration.get();
  const void* const kernel = session.module.kernel(order.kernel);
  void** const arguments = unpack_arguments(session, order.kernel, payload);
  if (order.spelling == orders::Spelling::extended) return nothing_but(cudaLaunchKernelExC(&launch, kernel, arguments));
  const auto start = order.spelling == orders::Spelling::cooperative ? cudaLaunchCooperativeKernel : cudaLaunchKernel;
  return nothing_but(start(kernel, launch.gridDim, launch.blockDim, arguments, launch.dynamicSmemBytes, launch.stream));
}

Result carry_out(Session& session, const orders::ParameterSizes& order, Payload /*none*/) {
  Result sizes;
  for (const std::uint32_t bytes : session.module.parameter_sizes(order.kernel)) sizes += orders::bytes_of(bytes);
  return sizes;
}

Result carry_out(Session& session, const orders::GetKernelAttributes& order, Payload /*none*/) {
  cudaFuncAttributes attributes{};
  pass_on(cudaFuncGetAttributes(&attributes, session.module.kernel(order.kernel)));
  return result_of(attributes);
}

Result carry_out(Session& session, const orders::SetKernelAttribute& order, Payload /*none*/) {
  return nothing_but(cudaFuncSetAttribute(session.module.kernel(order.kernel),
                                          static_cast<cudaFuncAttribute>(order.attribute), order.value));
}

Result carry_out(Session& session, const orders::SetKernelCache& order, Payload /*none*/) {
  return nothing_but(
      cudaFuncSetCacheConfig(session.module.kernel(order.kernel), static_cast<cudaFuncCache>(order.preference)));
}

Result carry_out(Session& session, const orders::ActiveBlocks& order, Payload /*none*/) {
  int blocks = 0;
  pass_on(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, session.module.kernel(order.kernel),
                                                                 order.threads, order.shared_bytes, order.flags));
  return result_of(blocks);
}

Result carry_out(Session& session, const orders::AvailableShared& order, Payload /*none*/) {
  std::size_t bytes = 0;
  pass_on(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, session.module.kernel(order.kernel), order.blocks,
                                                    order.threads));
  return result_of(bytes);
}

Result carry_out(Session& session, const orders::ActiveClusters& order, Payload payload) {
  const Configuration configuration(session, order.configuration, payload);
  int clusters = 0;
  pass_on(cudaOccupancyMaxActiveClusters(&clusters, session.module.kernel(order.kernel), &configuration.get()));
  return result_of(clusters);
}

Result carry_out(Session& session, const orders::LargestCluster& order, Payload payload) {
  const Configuration configuration(session, order.configuration, payload);
  int size = 0;
  pass_on(cudaOccupancyMaxPotentialClusterSize(&size, session.module.kernel(order.kernel), &configuration.get()));
  return result_of(size);
}

}  // namespace warplab::gpu
