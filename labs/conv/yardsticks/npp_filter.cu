// Peer: NPP's filter for three 8-bit channels. It divides without rounding, so a result may be one too low.
#include <nppi_filtering_functions.h>

#include <stdexcept>
#include <string>

#include "conv.h"

__device__ Npp32s weights[25];

static NppStreamContext describe_gpu() {
  cudaDeviceProp gpu{};
  WARPLAB_CUDA_CHECK(cudaGetDeviceProperties(&gpu, 0));
  NppStreamContext context{};
  context.nMultiProcessorCount = gpu.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = gpu.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = gpu.maxThreadsPerBlock;
  context.nSharedMemPerBlock = gpu.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = gpu.major;
  context.nCudaDevAttrComputeCapabilityMinor = gpu.minor;
  return context;
}

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  static const NppStreamContext context = describe_gpu();
  Npp32s reversed[25];
  for (int tap = 0; tap < 25; ++tap) reversed[24 - tap] = filter.weight[tap / 5][tap % 5];
  void* on_device = nullptr;
  WARPLAB_CUDA_CHECK(cudaGetSymbolAddress(&on_device, weights));
  WARPLAB_CUDA_CHECK(cudaMemcpy(on_device, reversed, sizeof reversed, cudaMemcpyHostToDevice));
  const NppStatus status =
      nppiFilter_8u_C3R_Ctx(src + 2 * src_pitch + 6, src_pitch, dst, dst_pitch, {width, height},
                            static_cast<const Npp32s*>(on_device), {5, 5}, {2, 2}, 1 << filter.shift, context);
  if (status != NPP_SUCCESS) throw std::runtime_error("NPP returned " + std::to_string(status));
}
