// The occupancy functions that are templates.
#pragma once
#include "../cuda_runtime_api.h"

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, Kernel kernel, int threads,
                                                                   size_t shared, unsigned flags) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void*)kernel, threads, shared, flags);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel kernel, int threads, size_t shared) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, threads, shared);
}

template <class Kernel>
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared, Kernel* kernel, int blocks, int threads) {
  return ::cudaOccupancyAvailableDynamicSMemPerBlock(shared, (const void*)kernel, blocks, threads);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, Kernel* kernel, const cudaLaunchConfig_t* configuration) {
  return ::cudaOccupancyMaxActiveClusters(clusters, (const void*)kernel, configuration);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialClusterSize(int* size, Kernel* kernel, const cudaLaunchConfig_t* configuration) {
  return ::cudaOccupancyMaxPotentialClusterSize(size, (const void*)kernel, configuration);
}

// Finds the largest block that keeps the most threads on a multiprocessor, and the grid that then fills the device.
template <class SharedBytesFor, class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int* grid, int* block, Kernel kernel,
                                                                    SharedBytesFor shared_bytes_for, int limit = 0,
                                                                    unsigned flags = 0) {
  constexpr int warp = 32;
  if (grid == nullptr || block == nullptr) return cudaErrorInvalidValue;
  cudaFuncAttributes attributes{};
  int multiprocessors = 0;
  cudaError_t code = ::cudaFuncGetAttributes(&attributes, (const void*)kernel);
  if (code == cudaSuccess) code = ::cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  if (limit == 0 || limit > attributes.maxThreadsPerBlock) limit = attributes.maxThreadsPerBlock;
  int most_threads = 0;
  *grid = *block = 0;
  for (int threads = limit; threads > 0 && code == cudaSuccess; threads = (threads - 1) / warp * warp) {
    int blocks = 0;
    code = ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, (const void*)kernel, threads,
                                                                    shared_bytes_for(threads), flags);
    if (blocks * threads <= most_threads) continue;
    most_threads = blocks * threads;
    *grid = blocks * multiprocessors;
    *block = threads;
  }
  return code;
}

template <class SharedBytesFor, class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* grid, int* block, Kernel kernel,
                                                           SharedBytesFor shared_bytes_for, int limit = 0) {
  return ::cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(grid, block, kernel, shared_bytes_for, limit);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int* grid, int* block, Kernel kernel, size_t shared = 0,
                                                        int limit = 0, unsigned flags = 0) {
  return ::cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
      grid, block, kernel, [shared](int) { return shared; }, limit, flags);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid, int* block, Kernel kernel, size_t shared = 0, int limit = 0) {
  return ::cudaOccupancyMaxPotentialBlockSizeWithFlags(grid, block, kernel, shared, limit);
}
