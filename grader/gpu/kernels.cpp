// Launches, and what can be asked about a kernel.
#include <algorithm>
#include <tuple>

#include "grader/gpu/carry_out.h"
#include "grader/runner/cuda/driver.h"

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

// The runtime's attributes and their numbers are the driver's.
static_assert(sizeof(cudaLaunchAttribute) == sizeof(CUlaunchAttribute));

class Configuration {
 public:
  // Takes the attributes off the payload.
  Configuration(const Session& session, const orders::Configuration& given, Payload& payload)
      : launch_{given.grid[0],
                given.grid[1],
                given.grid[2],
                given.block[0],
                given.block[1],
                given.block[2],
                shared_bytes(given.shared_bytes),
                session.stream(given.stream),
                nullptr,
                given.attributes} {
    refuse_unless(given.attributes <= most_attributes, orders::cannot_forward);
    for (std::uint32_t index = 0; index < given.attributes; ++index) {
      attributes_.push_back(orders::take<CUlaunchAttribute>(payload));
      refuse_unless(is_plain_value(static_cast<cudaLaunchAttributeID>(attributes_.back().id)), orders::cannot_forward);
    }
    launch_.attrs = attributes_.data();
  }
  Configuration(const Configuration&) = delete;
  Configuration& operator=(const Configuration&) = delete;

  const CUlaunchConfig& get() const { return launch_; }

 private:
  // Too many must not wrap round to few.
  static unsigned shared_bytes(std::uint64_t bytes) { return std::min<std::uint64_t>(bytes, INT32_MAX); }

  CUlaunchConfig launch_;
  std::vector<CUlaunchAttribute> attributes_;
};

bool fits_every_gpu(const orders::Configuration& launch) {
  const auto& [grid, block] = std::tie(launch.grid, launch.block);
  const double threads = 1.0 * block[0] * block[1] * block[2];
  return threads >= 1 && threads <= 1024 && block[2] <= 64 && std::count(grid.begin(), grid.end(), 0) == 0 &&
         grid[0] <= INT32_MAX && std::max(grid[1], grid[2]) <= 65535;
}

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
  const CUlaunchConfig& launch = configuration.get();
  CUfunction kernel = session.module.kernel(order.kernel);
  void** const arguments = unpack_arguments(session, order.kernel, payload);
  // Until CUDA 13 the runtime had a code of its own for this.
  refuse_unless(CUDART_VERSION >= 13000 || fits_every_gpu(order.configuration), cudaErrorInvalidConfiguration);
  if (order.spelling != orders::Spelling::cooperative)
    return nothing_but(WARPLAB_DRIVER(cuLaunchKernelEx)(&launch, kernel, arguments, nullptr));
  return nothing_but(WARPLAB_DRIVER(cuLaunchCooperativeKernel)(
      kernel, launch.gridDimX, launch.gridDimY, launch.gridDimZ, launch.blockDimX, launch.blockDimY, launch.blockDimZ,
      launch.sharedMemBytes, launch.hStream, arguments));
}

Result carry_out(Session& session, const orders::ParameterSizes& order, Payload /*none*/) {
  Result sizes;
  for (const std::uint32_t bytes : session.module.parameter_sizes(order.kernel)) sizes += orders::bytes_of(bytes);
  return sizes;
}

Result carry_out(Session& session, const orders::GetKernelAttributes& order, Payload /*none*/) {
  cudaFuncAttributes attributes{};
  const auto get = [&](auto& field, CUfunction_attribute which) {
    int value = 0;
    pass_on(WARPLAB_DRIVER(cuFuncGetAttribute)(&value, which, session.module.kernel(order.kernel)));
    field = value;
  };
  get(attributes.sharedSizeBytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  get(attributes.constSizeBytes, CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES);
  get(attributes.localSizeBytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  get(attributes.maxThreadsPerBlock, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  get(attributes.numRegs, CU_FUNC_ATTRIBUTE_NUM_REGS);
  get(attributes.ptxVersion, CU_FUNC_ATTRIBUTE_PTX_VERSION);
  get(attributes.binaryVersion, CU_FUNC_ATTRIBUTE_BINARY_VERSION);
  get(attributes.cacheModeCA, CU_FUNC_ATTRIBUTE_CACHE_MODE_CA);
  get(attributes.maxDynamicSharedSizeBytes, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
  get(attributes.preferredShmemCarveout, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT);
  get(attributes.clusterDimMustBeSet, CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET);
  get(attributes.requiredClusterWidth, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH);
  get(attributes.requiredClusterHeight, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT);
  get(attributes.requiredClusterDepth, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH);
  get(attributes.clusterSchedulingPolicyPreference, CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE);
  get(attributes.nonPortableClusterSizeAllowed, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED);
  return result_of(attributes);
}

Result carry_out(Session& session, const orders::SetKernelAttribute& order, Payload /*none*/) {
  return nothing_but(WARPLAB_DRIVER(cuFuncSetAttribute)(
      session.module.kernel(order.kernel), static_cast<CUfunction_attribute>(order.attribute), order.value));
}

Result carry_out(Session& session, const orders::SetKernelCache& order, Payload /*none*/) {
  return nothing_but(WARPLAB_DRIVER(cuFuncSetCacheConfig)(session.module.kernel(order.kernel),
                                                          static_cast<CUfunc_cache>(order.preference)));
}

Result carry_out(Session& session, const orders::ActiveBlocks& order, Payload /*none*/) {
  int blocks = 0;
  pass_on(WARPLAB_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)(
      &blocks, session.module.kernel(order.kernel), order.threads, order.shared_bytes, order.flags));
  return result_of(blocks);
}

Result carry_out(Session& session, const orders::AvailableShared& order, Payload /*none*/) {
  std::size_t bytes = 0;
  pass_on(WARPLAB_DRIVER(cuOccupancyAvailableDynamicSMemPerBlock)(&bytes, session.module.kernel(order.kernel),
                                                                  order.blocks, order.threads));
  return result_of(bytes);
}

Result carry_out(Session& session, const orders::ActiveClusters& order, Payload payload) {
  const Configuration configuration(session, order.configuration, payload);
  int clusters = 0;
  pass_on(WARPLAB_DRIVER(cuOccupancyMaxActiveClusters)(&clusters, session.module.kernel(order.kernel),
                                                       &configuration.get()));
  return result_of(clusters);
}

Result carry_out(Session& session, const orders::LargestCluster& order, Payload payload) {
  const Configuration configuration(session, order.configuration, payload);
  int size = 0;
  pass_on(WARPLAB_DRIVER(cuOccupancyMaxPotentialClusterSize)(&size, session.module.kernel(order.kernel),
                                                             &configuration.get()));
  return result_of(size);
}

}  // namespace warplab::gpu
