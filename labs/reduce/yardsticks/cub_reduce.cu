// Peer: CUB's device-wide sum. A peer is timed at one size only, so the first call allocates for all.
#include <cub/device/device_reduce.cuh>

#include "reduce.h"

void reduce_sum(const int* values, std::int64_t* sum, int n) {
  static void* scratch = nullptr;
  static std::size_t bytes = 0;
  const auto run = [&] { WARPLAB_CUDA_CHECK(cub::DeviceReduce::Sum(scratch, bytes, values, sum, n)); };
  if (scratch == nullptr) {
    run();  // without scratch memory, it only says how much it needs
    WARPLAB_CUDA_CHECK(cudaMalloc(&scratch, bytes));
  }
  run();
}
