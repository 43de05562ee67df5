// Launches in every spelling, and what can be asked about a kernel.
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "grader/runner/stand_in/device_link.h"
#include "grader/runner/stand_in/module.h"

namespace warplab::stand_in {
namespace {

// An argument of one launch may be a function that makes another.
thread_local std::vector<cudaLaunchConfig_t> pushed;
// The next launch is from <<< >>>, which has no use for its code.
thread_local bool popped = false;

orders::Configuration configuration_of(const cudaLaunchConfig_t& launch) {
  return {{launch.gridDim.x, launch.gridDim.y, launch.gridDim.z},
          {launch.blockDim.x, launch.blockDim.y, launch.blockDim.z},
          launch.dynamicSmemBytes,
          number_of(launch.stream),
          launch.numAttrs};
}

std::string attributes_of(const cudaLaunchConfig_t& launch) {
  std::string bytes;
  for (unsigned index = 0; index < launch.numAttrs; ++index) bytes += orders::bytes_of(launch.attrs[index]);
  return bytes;
}

// Empty for a kernel that the device does not have, whose launch it will refuse.
std::string_view parameter_sizes(orders::Handle kernel) {
  static std::mutex mutex;
  static auto& known = *new std::map<orders::Handle, std::string>;
  const std::lock_guard lock(mutex);
  if (!known.contains(kernel)) known[kernel] = ask(orders::ParameterSizes{kernel}).result;
  return known[kernel];
}

cudaError_t launch(const void* stub, const cudaLaunchConfig_t& configuration, void** arguments,
                   orders::Spelling spelling) {
  const bool queued = std::exchange(popped, false);
  const orders::Launch order{kernel_at(stub), configuration_of(configuration), spelling};
  std::string payload = attributes_of(configuration);
  for (std::string_view sizes = parameter_sizes(order.kernel); !sizes.empty(); ++arguments) {
    if (arguments == nullptr) return refuse(cudaErrorInvalidValue);
    payload.append(static_cast<const char*>(*arguments), orders::take<std::uint32_t>(sizes));
  }
  if (!queued) return ask(order, payload, "this launch attribute of cudaLaunchKernelEx").code;
  tell(order, payload);
  return cudaSuccess;
}

}  // namespace

unsigned push_configuration(dim3 grid, dim3 block, std::size_t shared,
                            cudaStream_t stream) asm("__cudaPushCallConfiguration");
cudaError_t pop_configuration(dim3* grid, dim3* block, std::size_t* shared,
                              cudaStream_t* stream) asm("__cudaPopCallConfiguration");
// The code that CUDA 13 makes of <<< >>> calls these two. That of CUDA 12 calls cudaLaunchKernel.
cudaError_t get_kernel(const void** kernel, const void* stub) asm("__cudaGetKernel");
cudaError_t launch_kernel(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared,
                          cudaStream_t stream) asm("__cudaLaunchKernel");

unsigned push_configuration(dim3 grid, dim3 block, std::size_t shared, cudaStream_t stream) {
  pushed.push_back({grid, block, shared, stream, nullptr, 0});
  return 0;
}

cudaError_t pop_configuration(dim3* grid, dim3* block, std::size_t* shared, cudaStream_t* stream) {
  if (pushed.empty()) return refuse(cudaErrorMissingConfiguration);
  *grid = pushed.back().gridDim;
  *block = pushed.back().blockDim;
  *shared = pushed.back().dynamicSmemBytes;
  *stream = pushed.back().stream;
  pushed.pop_back();
  popped = true;
  return cudaSuccess;
}

cudaError_t get_kernel(const void** kernel, const void* stub) {
  *kernel = stub;
  return cudaSuccess;
}

cudaError_t launch_kernel(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared,
                          cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}

extern "C" {

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared,
                             cudaStream_t stream) {
  return launch(kernel, {grid, block, shared, stream, nullptr, 0}, arguments, orders::Spelling::plain);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared,
                                        cudaStream_t stream) {
  return launch(kernel, {grid, block, shared, stream, nullptr, 0}, arguments, orders::Spelling::cooperative);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* kernel, void** arguments) {
  if (configuration == nullptr) return refuse(cudaErrorInvalidValue);
  return launch(kernel, *configuration, arguments, orders::Spelling::plain);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return ask_for(attributes, orders::GetKernelAttributes{kernel_at(kernel)});
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return ask(orders::SetKernelAttribute{kernel_at(kernel), attribute, value}).code;
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference) {
  return ask(orders::SetKernelCache{kernel_at(kernel), preference}).code;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int threads,
                                                                   std::size_t shared, unsigned flags) {
  return ask_for(blocks, orders::ActiveBlocks{kernel_at(kernel), shared, threads, flags});
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads,
                                                          std::size_t shared) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads, shared, cudaOccupancyDefault);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(std::size_t* shared, const void* kernel, int blocks,
                                                      int threads) {
  return ask_for(shared, orders::AvailableShared{kernel_at(kernel), blocks, threads});
}

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* kernel, const cudaLaunchConfig_t* configuration) {
  if (configuration == nullptr) return refuse(cudaErrorInvalidValue);
  return ask_for(clusters, orders::ActiveClusters{kernel_at(kernel), configuration_of(*configuration)},
                 attributes_of(*configuration));
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* size, const void* kernel,
                                                 const cudaLaunchConfig_t* configuration) {
  if (configuration == nullptr) return refuse(cudaErrorInvalidValue);
  return ask_for(size, orders::LargestCluster{kernel_at(kernel), configuration_of(*configuration)},
                 attributes_of(*configuration));
}
}

}  // namespace warplab::stand_in
