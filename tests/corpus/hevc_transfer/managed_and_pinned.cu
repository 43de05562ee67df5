// The coefficients go through managed memory, and the samples through pinned memory that the kernel reads in place.
#include <algorithm>
#include <cstring>

#include "hevc.h"

__managed__ std::int8_t matrix[32][32];

__global__ void transform(const std::int16_t* coeffs, std::uint8_t* samples) {
  __shared__ int t[32][32];
  const int at = blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x;
  int sum = 64;
  for (int k = 0; k < 32; ++k) sum += matrix[k][threadIdx.y] * coeffs[blockIdx.x * 1024 + k * 32 + threadIdx.x];
  t[threadIdx.y][threadIdx.x] = min(max(sum >> 7, -32768), 32767);
  __syncwarp();
  sum = 2048;
  for (int k = 0; k < 32; ++k) sum += t[threadIdx.y][k] * matrix[k][threadIdx.x];
  samples[at] = min(max(samples[at] + (sum >> 12), 0), 255);
}

void hevc_transform_add(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int /*size*/,
                        int blocks) {
  const size_t count = size_t{1024} * blocks;
  std::int16_t* managed = nullptr;
  std::uint8_t* pinned = nullptr;
  std::uint8_t* mapped = nullptr;
  cudaEvent_t done = nullptr;
  WARPLAB_CUDA_CHECK(cudaMallocManaged(&managed, 2 * count));
  WARPLAB_CUDA_CHECK(cudaHostAlloc(&pinned, count, cudaHostAllocMapped));
  WARPLAB_CUDA_CHECK(cudaHostGetDevicePointer(&mapped, pinned, 0));
  WARPLAB_CUDA_CHECK(cudaEventCreateWithFlags(&done, cudaEventDisableTiming));
  std::memcpy(matrix, hevc_matrix, sizeof matrix);
  std::copy_n(coeffs, count, managed);
  std::memcpy(pinned, pred, count);
  transform<<<blocks, dim3(32, 32)>>>(managed, mapped);
  WARPLAB_CUDA_CHECK(cudaEventRecord(done));
  WARPLAB_CUDA_CHECK(cudaEventSynchronize(done));
  std::memcpy(out, pinned, count);
  WARPLAB_CUDA_CHECK(cudaEventDestroy(done));
  WARPLAB_CUDA_CHECK(cudaFreeHost(pinned));
  WARPLAB_CUDA_CHECK(cudaFree(managed));
}
