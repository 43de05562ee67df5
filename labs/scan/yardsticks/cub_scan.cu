// Peer: CUB's device-wide scan. A peer is timed at one size only, so the first call allocates for all.
#include <cub/device/device_scan.cuh>

#include "scan.h"

void exclusive_scan(const int* in, int* out, int n) {
  static void* scratch = nullptr;
  static std::size_t bytes = 0;
  const auto run = [&] { WARPLAB_CUDA_CHECK(cub::DeviceScan::ExclusiveSum(scratch, bytes, in, out, n)); };
  if (scratch == nullptr) {
    run();  // without scratch memory, it only says how much it needs
    WARPLAB_CUDA_CHECK(cudaMalloc(&scratch, bytes));
  }
  run();
}
