#include "grader/runner/emulated/card.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include "grader/runner/emulated/carry_out.h"

namespace warplab::emulated {
namespace {

constexpr int core_kilohertz = 1'000'000;
constexpr int memory_kilohertz = 1'000'000;
constexpr int highest_attribute = 200;

struct Generation {
  int architecture;
  int warps;
  int blocks;
  unsigned shared_kib;
  unsigned block_shared_kib;
};

// An architecture that is not here is taken for the one before it.
constexpr std::array<Generation, 9> generations{{{0, 64, 32, 64, 48},
                                                 {70, 64, 32, 96, 96},
                                                 {75, 32, 16, 64, 64},
                                                 {80, 64, 32, 164, 163},
                                                 {86, 48, 16, 100, 99},
                                                 {87, 48, 16, 164, 163},
                                                 {89, 48, 24, 100, 99},
                                                 {90, 64, 32, 228, 227},
                                                 {120, 48, 24, 100, 99}}};

template <std::size_t count>
void fill(int (&field)[count], const std::array<int, count>& values) {
  std::copy(values.begin(), values.end(), field);
}

cudaDeviceProp card_properties() {
  const int architecture = engine().architecture();
  const Multiprocessor each = multiprocessor();
  cudaDeviceProp has{};
  std::snprintf(has.name, sizeof has.name, "warplab emulator (sm_%d)", architecture);
  has.major = architecture / 10;
  has.minor = architecture % 10;
  has.multiProcessorCount = emulator::Device::multiprocessors;
  has.warpSize = 32;
  has.maxThreadsPerBlock = most_block_threads;
  fill(has.maxThreadsDim, {most_block_threads, most_block_threads, 64});
  fill(has.maxGridSize, {INT32_MAX, 65535, 65535});
  has.maxThreadsPerMultiProcessor = each.warps * has.warpSize;
  has.maxBlocksPerMultiProcessor = each.blocks;
  has.regsPerBlock = has.regsPerMultiprocessor = 65536;

  has.sharedMemPerBlock = default_shared_bytes;
  has.sharedMemPerBlockOptin = each.block_shared_bytes;
  has.sharedMemPerMultiprocessor = each.shared_bytes;
  has.reservedSharedMemPerBlock = each.reserved_shared_bytes;
  has.totalGlobalMem = device_memory_bytes;
  has.totalConstMem = 65536;
  has.memPitch = INT32_MAX;
  has.memoryBusWidth = 256;
  has.l2CacheSize = 4 << 20;
  if (architecture >= 80) has.persistingL2CacheMaxSize = has.accessPolicyMaxWindowSize = has.l2CacheSize / 2;

  has.textureAlignment = has.surfaceAlignment = texture_alignment;
  has.texturePitchAlignment = texture_pitch_alignment;
  has.maxTexture1D = 131072;
  fill(has.maxTexture2D, {131072, 65536});
  fill(has.maxTexture2DLinear, {131072, 65000, 2097120});
  fill(has.maxTexture3D, {16384, 16384, 16384});

  has.asyncEngineCount = 2;
  has.concurrentKernels = has.streamPrioritiesSupported = has.cooperativeLaunch = has.computePreemptionSupported = 1;
  has.unifiedAddressing = has.managedMemory = has.concurrentManagedAccess = has.memoryPoolsSupported = 1;
  has.canMapHostMemory = has.hostRegisterSupported = has.canUseHostPointerForRegisteredMem = 1;
  has.globalL1CacheSupported = has.localL1CacheSupported = 1;
#if CUDART_VERSION < 13000
  has.clockRate = core_kilohertz;
  has.memoryClockRate = memory_kilohertz;
  has.deviceOverlap = 1;
#endif
  return has;
}

// Whatever is not here, the card lacks.
std::uint64_t attribute_of(const cudaDeviceProp& has, int attribute) {
  const std::initializer_list<std::pair<cudaDeviceAttr, std::uint64_t>> values{
      {cudaDevAttrComputeCapabilityMajor, has.major},
      {cudaDevAttrComputeCapabilityMinor, has.minor},
      {cudaDevAttrMultiProcessorCount, has.multiProcessorCount},
      {cudaDevAttrClockRate, core_kilohertz},
      {cudaDevAttrMemoryClockRate, memory_kilohertz},
      {cudaDevAttrSingleToDoublePrecisionPerfRatio, 2},
      {cudaDevAttrWarpSize, has.warpSize},
      {cudaDevAttrMaxThreadsPerBlock, has.maxThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, has.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, has.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, has.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, has.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, has.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, has.maxGridSize[2]},
      {cudaDevAttrMaxThreadsPerMultiProcessor, has.maxThreadsPerMultiProcessor},
      {cudaDevAttrMaxBlocksPerMultiprocessor, has.maxBlocksPerMultiProcessor},
      {cudaDevAttrMaxRegistersPerBlock, has.regsPerBlock},
      {cudaDevAttrMaxRegistersPerMultiprocessor, has.regsPerMultiprocessor},
      {cudaDevAttrMaxSharedMemoryPerBlock, has.sharedMemPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, has.sharedMemPerBlockOptin},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, has.sharedMemPerMultiprocessor},
      {cudaDevAttrReservedSharedMemoryPerBlock, has.reservedSharedMemPerBlock},
      {cudaDevAttrTotalConstantMemory, has.totalConstMem},
      {cudaDevAttrMaxPitch, has.memPitch},
      {cudaDevAttrGlobalMemoryBusWidth, has.memoryBusWidth},
      {cudaDevAttrL2CacheSize, has.l2CacheSize},
      {cudaDevAttrMaxPersistingL2CacheSize, has.persistingL2CacheMaxSize},
      {cudaDevAttrMaxAccessPolicyWindowSize, has.accessPolicyMaxWindowSize},
      {cudaDevAttrTextureAlignment, has.textureAlignment},
      {cudaDevAttrSurfaceAlignment, has.surfaceAlignment},
      {cudaDevAttrTexturePitchAlignment, has.texturePitchAlignment},
      {cudaDevAttrMaxTexture1DWidth, has.maxTexture1D},
      {cudaDevAttrMaxTexture1DLinearWidth, 1 << 28},
      {cudaDevAttrMaxTexture2DWidth, has.maxTexture2D[0]},
      {cudaDevAttrMaxTexture2DHeight, has.maxTexture2D[1]},
      {cudaDevAttrMaxTexture2DLinearWidth, has.maxTexture2DLinear[0]},
      {cudaDevAttrMaxTexture2DLinearHeight, has.maxTexture2DLinear[1]},
      {cudaDevAttrMaxTexture2DLinearPitch, has.maxTexture2DLinear[2]},
      {cudaDevAttrMaxTexture3DWidth, has.maxTexture3D[0]},
      {cudaDevAttrMaxTexture3DHeight, has.maxTexture3D[1]},
      {cudaDevAttrMaxTexture3DDepth, has.maxTexture3D[2]},
      {cudaDevAttrGpuOverlap, 1},
      {cudaDevAttrAsyncEngineCount, has.asyncEngineCount},
      {cudaDevAttrConcurrentKernels, has.concurrentKernels},
      {cudaDevAttrStreamPrioritiesSupported, has.streamPrioritiesSupported},
      {cudaDevAttrCooperativeLaunch, has.cooperativeLaunch},
      {cudaDevAttrComputePreemptionSupported, has.computePreemptionSupported},
      {cudaDevAttrUnifiedAddressing, has.unifiedAddressing},
      {cudaDevAttrManagedMemory, has.managedMemory},
      {cudaDevAttrConcurrentManagedAccess, has.concurrentManagedAccess},
      {cudaDevAttrMemoryPoolsSupported, has.memoryPoolsSupported},
      {cudaDevAttrCanMapHostMemory, has.canMapHostMemory},
      {cudaDevAttrHostRegisterSupported, has.hostRegisterSupported},
      {cudaDevAttrCanUseHostPointerForRegisteredMem, has.canUseHostPointerForRegisteredMem},
      {cudaDevAttrGlobalL1CacheSupported, has.globalL1CacheSupported},
      {cudaDevAttrLocalL1CacheSupported, has.localL1CacheSupported}};
  for (const auto& [name, value] : values) {
    if (name == attribute) return value;
  }
  return 0;
}

}  // namespace

Multiprocessor multiprocessor() {
  const int architecture = engine().architecture();
  const Generation& known = *std::find_if(generations.rbegin(), generations.rend(),
                                          [&](const Generation& each) { return each.architecture <= architecture; });
  return {known.warps, known.blocks, known.shared_kib * 1024ULL, known.block_shared_kib * 1024ULL,
          architecture >= 80 ? 1024U : 0U};
}

Result carry_out(const orders::GetAttribute& order, Payload /*none*/) {
  refuse_unless(order.attribute > 0 && order.attribute <= highest_attribute);
  return result_of(static_cast<int>(attribute_of(card_properties(), order.attribute)));
}

Result carry_out(const orders::GetProperties& /*order*/, Payload /*none*/) { return result_of(card_properties()); }

}  // namespace warplab::emulated
