// Peer: CUB's device-wide histogram. A peer is timed at one size only, so the first call allocates for all.
#include <cub/device/device_histogram.cuh>

#include "histogram.h"

void histogram(const std::uint8_t* bytes, unsigned* counts, int n) {
  static void* scratch = nullptr;
  static std::size_t bytes_needed = 0;
  const auto run = [&] {
    WARPLAB_CUDA_CHECK(cub::DeviceHistogram::HistogramEven(scratch, bytes_needed, bytes, counts, 257, 0, 256, n));
  };
  if (scratch == nullptr) {
    run();  // without scratch memory, it only says how much it needs
    WARPLAB_CUDA_CHECK(cudaMalloc(&scratch, bytes_needed));
  }
  run();
}
